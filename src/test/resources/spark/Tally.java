import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** A user's Spark program. Its first argument says what to do. */
public class Tally {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("exit")) {
            System.exit(2);
        }
        if (args[0].equals("throw")) {
            throw new IllegalStateException("no input for today", new ArithmeticException("the root of it"));
        }
        try (JavaSparkContext spark = new JavaSparkContext()) {
            spark.textFile(args[1])
                    .flatMap(line -> Arrays.asList(line.split(" ")).iterator())
                    .mapToPair(word -> new Tuple2<>(word + attachments(), 1))
                    .reduceByKey(Integer::sum, 1)
                    .map(pair -> pair._1() + " " + pair._2())
                    .saveAsTextFile(args[2]);
            System.out.println("args: " + Arrays.asList(args).subList(3, args.length));
            System.out.println("user: " + spark.sparkUser() + ", conf: " + spark.getConf().get("spark.acme.day", "")
                    + ", option: " + System.getProperty("acme.option"));
        }
    }

    private static String attachments() throws Exception {
        String library = new BufferedReader(new InputStreamReader(Tally.class.getResourceAsStream("/first.txt"))).readLine();
        return library
                + Files.readAllLines(Paths.get("settings")).get(0)
                + Files.readAllLines(Paths.get("data.zip/inner.txt")).get(0);
    }
}
