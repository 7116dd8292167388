package dev.bobbin.tasks.ingest.ftp;

import java.util.concurrent.atomic.LongAccumulator;

/** What has been learnt about an FTP server by trying, shared by all connections to it. */
final class Dialect {
    /** An answer that takes an experiment. */
    enum Answer {
        UNKNOWN,
        YES,
        NO
    }

    volatile boolean extendedPassive = true;
    volatile boolean pipelines = true;
    volatile boolean refusesMachineListing;
    /** Once true, a 550 in answer to a question about a file means that it is not there. */
    volatile boolean describesFiles;

    /** The most by which LIST has been ahead of MDTM. One can be in local time while the other is in UTC. */
    final LongAccumulator listingLead = new LongAccumulator(Math::max, Long.MIN_VALUE);

    volatile Answer takesAllOption = Answer.UNKNOWN;
}
