package dev.bobbin.jobtype.wordcount.counting;

import java.util.List;

/**
 * What a finished count found.
 *
 * @param files in input order
 */
public record CountingSummary(
        long totalWords, List<WordFrequency> topWords, List<FileReport> files, List<String> warnings) {}
