package dev.bobbin.bench;

import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * The main class of a {@link SqlPeer}'s JVM: runs one statement several times, and prints each time. It links to
 * neither engine, because their libraries clash with Bobbin's and are not part of the build.
 */
public final class SqlCount {
    static final String TIME = "nanoseconds: ";

    private interface Session {
        void run(String statement) throws Exception;
    }

    private SqlCount() {}

    /** The arguments are the engine, the statement, and how often to run it. */
    public static void main(String[] arguments) throws Exception {
        Session session = arguments[0].equals("spark") ? spark() : duckDb();
        for (int run = 0; run < Integer.parseInt(arguments[2]); run++) {
            long start = System.nanoTime();
            session.run(arguments[1]);
            System.out.println(TIME + (System.nanoTime() - start));
        }
        System.exit(0);
    }

    private static Session spark() throws ReflectiveOperationException {
        Object builder = Class.forName("org.apache.spark.sql.SparkSession")
                .getMethod("builder")
                .invoke(null);
        Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
        return statement -> session.getClass().getMethod("sql", String.class).invoke(session, statement);
    }

    private static Session duckDb() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:").createStatement()::execute;
    }
}
