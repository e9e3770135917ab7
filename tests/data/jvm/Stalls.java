import java.util.List;
import java.util.Scanner;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Does what each word on standard input says, and then answers with a line. */
public class Stalls {
    @Name("shop.Request")
    static class Request extends Event {}

    public static void main(String[] arguments) throws Exception {
        for (Scanner input = new Scanner(System.in); input.hasNext();) {
            String word = input.next();
            if (word.equals("collect")) {
                System.gc();
            } else if (word.equals("request")) {
                Request request = new Request();
                request.begin();
                Thread.sleep(input.nextInt());
                request.commit();
            } else if (word.equals("spy")) {
                Recording own = new Recording();
                for (String event : List.of("InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess"))
                    own.enable("jdk." + event).with("period", "beginChunk");
                own.enable("jdk.ProcessStart");
                own.start();
            } else if (word.equals("spawn")) {
                for (int i = 0; i < 4; i++)
                    new ProcessBuilder("true", "hunter2-of-a-child-\u00e9").start().waitFor();
            }
            System.out.println(word + " recordings=" + FlightRecorder.getFlightRecorder().getRecordings().size());
        }
    }
}
