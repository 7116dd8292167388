package dev.bobbin.compatibility;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds the classes, methods and fields of Hadoop's that a jar uses and a class path lacks, as a JVM would. */
final class Linkage implements AutoCloseable {
    private static final int CLASS = 7;
    private static final Set<Integer> MEMBERS = Set.of(9, 10, 11);

    /** Neither annotations nor the libraries that Hadoop relocates are in its client's jar. */
    private static final Pattern HADOOPS_OWN = Pattern.compile("org/apache/hadoop/(?!classification/|thirdparty/)");

    private record Shape(List<String> parents, Set<String> members) {}

    private final URLClassLoader classPath;
    private final Map<String, Optional<Shape>> shapes = new HashMap<>();

    Linkage(List<Path> jars) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(jar.toUri().toURL());
        }
        classPath = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    Set<String> missingFor(Path jar, Predicate<String> classes) throws IOException {
        Set<String> missing = new TreeSet<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (entry.getName().endsWith(".class") && classes.test(entry.getName())) {
                    ClassReader code = new ClassReader(zip.getInputStream(entry));
                    missingIn(code).forEach(name -> missing.add(code.getClassName() + " needs " + name));
                }
            }
        }
        return missing;
    }

    /** The constant pool names everything that a class links to. */
    private List<String> missingIn(ClassReader code) {
        List<String> missing = new ArrayList<>();
        char[] buffer = new char[code.getMaxStringLength()];
        for (int item = 1; item < code.getItemCount(); item++) {
            int at = code.getItem(item);
            int kind = at == 0 ? 0 : code.readByte(at - 1);
            if (kind == CLASS) {
                String name = code.readUTF8(at, buffer);
                if (HADOOPS_OWN.matcher(name).lookingAt() && shapeOf(name).isEmpty()) {
                    missing.add(name);
                }
            } else if (MEMBERS.contains(kind)) {
                String owner = code.readClass(at, buffer);
                int nameAndType = code.getItem(code.readUnsignedShort(at + 2));
                String member = code.readUTF8(nameAndType, buffer) + code.readUTF8(nameAndType + 2, buffer);
                if (owner.matches("(org/apache/hadoop|dev/bobbin/tasks)/.*") && !mayHave(owner, member)) {
                    missing.add(owner + "." + member);
                }
            }
        }
        return missing;
    }

    /** A class that is missing altogether is reported by itself. */
    private boolean mayHave(String owner, String member) {
        return shapeOf(owner)
                .map(shape -> shape.members.contains(member)
                        || (!member.startsWith("<init>")
                                && shape.parents.stream().anyMatch(parent -> mayHave(parent, member))))
                .orElse(true);
    }

    private Optional<Shape> shapeOf(String name) {
        return shapes.computeIfAbsent(name, unused -> {
            try (InputStream in = classPath.getResourceAsStream(name + ".class")) {
                return in == null ? Optional.empty() : Optional.of(read(new ClassReader(in)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Shape read(ClassReader code) {
        Shape shape = new Shape(new ArrayList<>(List.of(code.getInterfaces())), new HashSet<>());
        Optional.ofNullable(code.getSuperName()).ifPresent(shape.parents::add);
        code.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String type, String generic, String[] thrown) {
                        shape.members.add(name + unshaded(type));
                        return null;
                    }

                    @Override
                    public FieldVisitor visitField(int access, String name, String type, String generic, Object value) {
                        shape.members.add(name + unshaded(type));
                        return null;
                    }
                },
                ClassReader.SKIP_CODE);
        return shape;
    }

    /** Hadoop's client jar relocates the libraries that a node has under their own names. */
    private static String unshaded(String type) {
        return type.replace("org/apache/hadoop/shaded/", "");
    }

    @Override
    public void close() throws IOException {
        classPath.close();
    }
}
