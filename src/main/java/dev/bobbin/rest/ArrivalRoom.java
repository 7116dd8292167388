package dev.bobbin.rest;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The memory for bodies that are still arriving. When it is full, the bodies that began first give way, so callers who
 * stall or trickle cannot keep out those who send at once.
 */
final class ArrivalRoom {
    /** A body that holds some of the room. */
    interface Occupant {
        /** Its room is already another's. It is called under the room's lock, so it must not block. */
        void evict();
    }

    private final long capacity;
    private final Map<Occupant, Integer> oldestFirst = new LinkedHashMap<>();
    private long used;

    ArrivalRoom(long capacity) {
        this.capacity = capacity;
    }

    synchronized void enter(Occupant occupant) {
        oldestFirst.put(occupant, 0);
    }

    /** Returns false if the occupant has been evicted, before this call or by it. */
    synchronized boolean grow(Occupant occupant, int bytes) {
        if (oldestFirst.computeIfPresent(occupant, (same, held) -> held + bytes) == null) {
            return false;
        }
        used += bytes;
        Iterator<Map.Entry<Occupant, Integer>> occupants =
                oldestFirst.entrySet().iterator();
        while (used > capacity) {
            Map.Entry<Occupant, Integer> oldest = occupants.next();
            if (oldest.getValue() > 0) {
                used -= oldest.getValue();
                oldest.getKey().evict();
                occupants.remove();
            }
        }
        return oldestFirst.containsKey(occupant);
    }

    synchronized void leave(Occupant occupant) {
        Integer held = oldestFirst.remove(occupant);
        if (held != null) {
            used -= held;
        }
    }
}
