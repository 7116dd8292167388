package dev.bobbin.jobtype.wordcount;

import dev.bobbin.jobtype.DefaultZone;
import dev.bobbin.jobtype.LocalLimit;
import io.smallrye.config.ConfigMapping;

/** Limits on a word count's inputs, and how its outputs are named. */
@ConfigMapping(prefix = "bobbin")
public interface WordCountSettings extends LocalLimit, DefaultZone {}
