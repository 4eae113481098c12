import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Two threads share a connection, and add to one row of a database in memory. Neither update is lost. */
public class H2Updates {
    public static void main(String[] args) throws SQLException, InterruptedException {
        try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:bank");
                Statement statement = connection.createStatement()) {
            statement.execute("create table account (balance int)");
            statement.execute("insert into account values 0");
            deposit(connection);

            Thread other = new Thread(() -> deposit(connection));
            other.start();
            deposit(connection);
            other.join();

            ResultSet row = statement.executeQuery("select balance from account");
            assert row.next() && row.getInt(1) == 3;
        }
    }

    private static void deposit(Connection connection) {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("update account set balance = balance + 1");
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }
}
