package dev.bobbin.jobtype.wordcount;

import dev.bobbin.jobtype.ZoneSettings;

import dev.bobbin.jobtype.LocalLimit;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.ZoneId;

/** Limits on a word count's inputs, and how its outputs are named. */
@ConfigMapping(prefix = "bobbin")
public interface WordCountSettings extends LocalLimit, ZoneSettings {}
