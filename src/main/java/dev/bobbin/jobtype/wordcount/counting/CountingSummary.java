package dev.bobbin.jobtype.wordcount.counting;

import java.util.List;

/**
 * What a finished count found.
 *
 * @param files in input order, with each archive's members in its place
 */
public record CountingSummary(
        long totalWords,
        long storedBytes,
        List<WordFrequency> topWords,
        List<FileReport> files,
        List<String> warnings) {}
