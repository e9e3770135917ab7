import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Scanner;
import java.util.TreeMap;

/**
 * A client and a server that keep the CPU busy with small requests over loopback TCP. For each number of seconds on
 * standard input, it prints how many nanoseconds a request took during that time.
 */
public class Busy {
    static volatile long requests;

    interface Loop {
        void run() throws Exception;
    }

    static void forever(Loop body) {
        new Thread(() -> {
            try {
                while (true)
                    body.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        }).start();
    }

    static int answer(int question) {
        TreeMap<Integer, Integer> sorted = new TreeMap<>();
        for (int i = 0; i < 500; i++)
            sorted.put((question + i) * 40503 % 65521, i);
        return sorted.firstKey();
    }

    public static void main(String[] arguments) throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
        Socket server = listener.accept();
        forever(() -> server.getOutputStream().write(answer(server.getInputStream().read())));
        forever(() -> {
            client.getOutputStream().write((int) requests++);
            client.getInputStream().read();
        });
        for (Scanner input = new Scanner(System.in); input.hasNextInt();) {
            int seconds = input.nextInt();
            long before = requests, began = System.nanoTime();
            Thread.sleep(1000L * seconds);
            System.out.println((System.nanoTime() - began) / (requests - before));
        }
        System.exit(0);
    }
}
