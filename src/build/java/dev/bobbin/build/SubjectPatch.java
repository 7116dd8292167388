package dev.bobbin.build;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes Hadoop 3.3 run on Java 23 and later, by sending its calls of two static methods to {@code ActingSubject}. */
public final class SubjectPatch {
    /** All of Hadoop's classes that ask for the current subject. */
    public static final List<String> CLASSES = List.of(
            "org/apache/hadoop/security/UserGroupInformation.class",
            "org/apache/hadoop/security/authentication/client/KerberosAuthenticator.class");

    public static final String REPLACEMENT = "dev/bobbin/tasks/identity/ActingSubject";

    private static final Set<String> METHODS = Set.of("getSubject", "doAs");

    private SubjectPatch() {}

    /** Takes Hadoop's jar, the service's folder of classes, and the jar to make for drivers that run beside the service. */
    public static void main(String[] paths) throws IOException {
        Path jar = Path.of(paths[2]);
        Files.createDirectories(jar.getParent());
        try (FileSystem hadoop = FileSystems.newFileSystem(Path.of(paths[0]));
                FileSystem forDrivers = FileSystems.newFileSystem(jar, Map.of("create", true))) {
            copyPatched(hadoop.getPath("/"), Path.of(paths[1]));
            copyPatched(hadoop.getPath("/"), forDrivers.getPath("/"));
        }
    }

    /** Copies those of {@link #CLASSES} that lie below {@code from}. */
    public static void copyPatched(Path from, Path to) throws IOException {
        for (String name : CLASSES) {
            if (Files.exists(from.resolve(name))) {
                byte[] patched = patched(Files.readAllBytes(from.resolve(name)));
                Files.createDirectories(to.resolve(name).getParent());
                Files.write(to.resolve(name), patched);
            }
        }
    }

    private static byte[] patched(byte[] original) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(original)
                .accept(
                        new ClassVisitor(Opcodes.ASM9, writer) {
                            @Override
                            public MethodVisitor visitMethod(
                                    int access, String name, String type, String signature, String[] exceptions) {
                                return new Redirection(super.visitMethod(access, name, type, signature, exceptions));
                            }
                        },
                        0);
        return writer.toByteArray();
    }

    private static final class Redirection extends MethodVisitor {
        Redirection(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            boolean redirected = owner.equals("javax/security/auth/Subject") && METHODS.contains(name);
            super.visitMethodInsn(opcode, redirected ? REPLACEMENT : owner, name, type, isInterface);
        }
    }
}
