package dev.bobbin.jobtype.ingest;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.bobbin.jobtype.ingest.Runs.Standing;
import dev.bobbin.tasks.ingest.mirror.CopyIds;
import dev.bobbin.tasks.ingest.mirror.Deeds;
import dev.bobbin.tasks.ingest.mirror.Deeds.Deed;
import dev.bobbin.tasks.ingest.mirror.Mirror;
import dev.bobbin.tasks.ingest.mirror.Receipt;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Gives each copy in an output to exactly one successful job. A job that is about to succeed drafts a deed for its own
 * copies and for those that ended jobs left without an owner. It then looks for deeds that were drafted meanwhile and
 * gives way to them, so no two jobs hold one copy, whichever replica or installation concludes them.
 */
final class Ownership {
    /** Within one service, jobs for an output take turns, so that two never both give way. */
    private static final Interner<Path> TURNS = Interners.newWeakInterner();

    /**
     * What a job has brought.
     *
     * @param ids of its copies
     * @param others those of them that this attempt's tasks did not report
     * @param deed the name of its draft; empty if it needs none, and null if the job cannot succeed
     */
    record Haul(CopyIds ids, Unowned others, @Nullable String deed) {
        int files() {
            return ids.size() - others.lost().size();
        }
    }

    private final Mirror mirror;
    private final Deeds deeds;
    private final String installation;
    private final String run;
    private final Runs runs;
    private final int maxInherited;
    private int inherited;

    Ownership(Mirror mirror, String installation, String run, Runs runs, int maxInherited) {
        this.mirror = mirror;
        this.deeds = new Deeds(mirror);
        this.installation = installation;
        this.run = run;
        this.runs = runs;
        this.maxInherited = maxInherited;
    }

    /** For an attempt that has failed: only what the job itself copied, which stays without an owner. */
    Haul ofFailure(CopyIds reported) throws IOException {
        Unowned own = Unowned.find(mirror, reported::contains, receipt -> receipt.run.equals(run));
        return new Haul(all(reported, own), own, null);
    }

    /** For an attempt that has been concluded before. */
    Haul recall(String deed, CopyIds reported) throws IOException {
        CopyIds ids = deeds.read(any -> any.name.equals(deed));
        Unowned others =
                Unowned.find(mirror, reported::contains, receipt -> !receipt.exact || ids.contains(receipt.copy.id()));
        return within(ids, others, deed);
    }

    /** Drafts no deed if there are fewer than {@code minFiles}. */
    Haul take(CopyIds reported, int minFiles, Path scratch) throws IOException {
        Path turn = TURNS.intern(mirror.ownFolder());
        synchronized (turn) {
            Set<Path> seen = new HashSet<>();
            Set<Path> lapsed = new HashSet<>();
            CopyIds taken = deeds.readNew(seen, deed -> binds(deed, lapsed));
            for (Path deed : lapsed) {
                mirror.fileSystem().delete(deed, false);
            }
            Unowned others = Unowned.find(mirror, id -> taken.contains(id) || reported.contains(id), this::mayTake);
            Haul haul = within(without(all(reported, others), taken::contains), others, null);
            while (haul.files() >= minFiles) {
                if (haul.ids.size() == 0) {
                    return new Haul(haul.ids, others, "");
                }
                String draft = deeds.draft(scratch, installation, run, haul.ids);
                CopyIds rest = without(haul.ids, deeds.readNew(seen, deed -> binds(deed, lapsed))::contains);
                if (rest.size() == haul.ids.size()) {
                    return new Haul(rest, others, draft);
                }
                haul = within(rest, others, null);
            }
            return haul;
        }
    }

    /** Makes a draft final. False if it is gone. */
    static boolean seal(Mirror mirror, String deed) throws IOException {
        Path turn = TURNS.intern(mirror.ownFolder());
        synchronized (turn) {
            return deed.isEmpty() || new Deeds(mirror).seal(deed);
        }
    }

    private boolean binds(Deed deed, Set<Path> lapsed) {
        if (deed.run.equals(run)) {
            return false;
        }
        boolean binds =
                switch (runs.standing(deed.run)) {
                    case ACTIVE -> true;
                    case SUCCEEDED -> deed.sealed;
                    case UNSUCCESSFUL -> false;
                    case UNKNOWN -> deed.sealed || mayBeSealedElsewhere(deed);
                };
        if (!binds) {
            lapsed.add(deed.path);
        }
        return binds;
    }

    private boolean mayBeSealedElsewhere(Deed draft) {
        return !draft.isFrom(installation) && draft.written + Receipt.GRACE_MILLIS > System.currentTimeMillis();
    }

    private boolean mayTake(Receipt receipt) {
        if (receipt.run.equals(run)) {
            return true;
        }
        boolean isLeft = receipt.fromVersionOne
                ? runs.failedAndWasNotMended(receipt.run)
                : runs.standing(receipt.run) != Standing.ACTIVE;
        return isLeft && inherited++ < maxInherited;
    }

    private static CopyIds all(CopyIds reported, Unowned others) {
        return new CopyIds(LongStream.concat(
                reported.stream(),
                LongStream.concat(
                        others.present().keySet().stream().mapToLong(Long::longValue),
                        others.lost().keySet().stream().mapToLong(Long::longValue))));
    }

    private static CopyIds without(CopyIds ids, LongPredicate unwanted) {
        return new CopyIds(ids.stream().filter(unwanted.negate()));
    }

    private static Haul within(CopyIds ids, Unowned others, @Nullable String deed) {
        others.present().keySet().removeIf(id -> !ids.contains(id));
        others.lost().keySet().removeIf(id -> !ids.contains(id));
        return new Haul(ids, others, deed);
    }
}
