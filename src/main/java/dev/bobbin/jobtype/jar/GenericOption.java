package dev.bobbin.jobtype.jar;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An option that Hadoop's {@code GenericOptionsParser} could take from a driver's arguments. */
record GenericOption(String name, String value) {
    private static final Pattern OPTION =
            Pattern.compile("-++(libjars|files|archives|conf|fs|jt|tokenCacheFile|D)(?:=(.*))?", Pattern.DOTALL);

    /** The parser stops at the first other word, but a driver may hand it any tail, so every position counts. */
    static List<GenericOption> in(List<String> args) {
        List<GenericOption> options = new ArrayList<>();
        for (int i = 0; i < args.size(); i++) {
            String arg = args.get(i);
            Matcher option = OPTION.matcher(arg);
            if (!option.matches()) {
                if (arg.startsWith("-D")) {
                    options.add(new GenericOption("D", unquoted(arg.substring(2))));
                }
            } else if (option.group(2) != null) {
                options.add(new GenericOption(option.group(1), unquoted(option.group(2))));
            } else if (i + 1 < args.size()) {
                options.add(new GenericOption(option.group(1), unquoted(args.get(i + 1))));
            }
        }
        return options;
    }

    /** The parser drops a quotation mark at either end, paired or not. */
    private static String unquoted(String value) {
        return value.replaceAll("\\A\"|\"\\z", "");
    }

    @Override
    public String toString() {
        return "-" + name + " " + value;
    }
}
