import java.sql.DriverManager;

/** Prints the first column of a query's rows. Arguments: address, SQL. */
public class Sql {
    public static void main(String[] arguments) throws Exception {
        try (var connection = DriverManager.getConnection(arguments[0], "neo4j", System.getenv("PASSWORD"));
                var rows = connection.createStatement().executeQuery(arguments[1])) {
            while (rows.next()) {
                System.out.println(rows.getString(1));
            }
        }
    }
}
