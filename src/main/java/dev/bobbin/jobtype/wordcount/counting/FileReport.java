package dev.bobbin.jobtype.wordcount.counting;

/**
 * How one input was read.
 *
 * @param charset several are joined by a plus sign
 */
public record FileReport(String name, long size, String charset, long malformedBytes) {}
