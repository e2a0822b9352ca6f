package shop;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Three clerks price orders for args[0] milliseconds, and queue for one ledger. */
public class Till {
    static final class Ledger {
        final Map<Integer, long[]> entries = new HashMap<>();
    }

    static final Ledger LEDGER = new Ledger();

    static long price(int order) {
        long sum = order;
        for (int i = 0; i < 4_000_000; i++) sum = sum * 31 + (sum >>> 7) % 11;
        return sum;
    }

    static void post(int order, long amount) throws InterruptedException {
        synchronized (LEDGER) {
            LEDGER.entries.put(order % 4, new long[200_000]);
            Thread.sleep(30 + amount % 2);
        }
    }

    static void serve(long end) {
        try {
            for (int order = 0; System.currentTimeMillis() < end; order++) post(order, price(order));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        long end = System.currentTimeMillis() + Long.parseLong(args[0]);
        List<Thread> clerks = new ArrayList<>();
        for (int i = 1; i <= 3; i++) clerks.add(new Thread(() -> serve(end), "clerk-" + i));
        for (Thread clerk : clerks) clerk.start();
        for (Thread clerk : clerks) clerk.join();
    }
}
