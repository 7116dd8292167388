package dev.bobbin.jobtype.wordcount.counting;

public record WordFrequency(String word, long count) {}
