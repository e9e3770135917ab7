import java.io.FileOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Appends to the file that it is given, and stops for a full collection about once a second. */
public class Service {
    public static void main(String[] arguments) throws Exception {
        List<int[]> live = new ArrayList<>();
        for (int i = 0; i < 100_000; i++)
            live.add(new int[4]);
        try (FileOutputStream journal = new FileOutputStream(arguments[0])) {
            System.out.println("serving");
            for (int turn = 0; turn < Integer.getInteger("turns", Integer.MAX_VALUE) && !live.isEmpty(); turn++) {
                journal.write(new byte[64]);
                Thread.sleep(100);
                if (turn % 10 == 0)
                    System.gc();
            }
        }
    }
}
