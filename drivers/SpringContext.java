import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Two threads ask a configuration's proxy for a lazy singleton, and it is made once. */
public class SpringContext {
    private static final AtomicInteger MADE = new AtomicInteger();

    public record Service(int number) { }

    @Configuration
    public static class Beans {
        @Bean
        @Lazy
        public Service service() {
            return new Service(MADE.incrementAndGet());
        }
    }

    public static void main(String[] args) throws InterruptedException {
        try (var context = new AnnotationConfigApplicationContext(Beans.class)) {
            Beans beans = context.getBean(Beans.class);
            // A first use fills Spring's caches of reflection, whose own races are not the subject here.
            beans.service();
            context.getDefaultListableBeanFactory().destroySingleton("service");
            MADE.set(0);

            Thread other = new Thread(beans::service);
            other.start();
            Service service = beans.service();
            other.join();
            assert service.number() == 1 && MADE.get() == 1;
        }
    }
}
