package dev.bobbin.cli;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A few log files, each in another encoding, that share their words. */
final class DemoSample {
    private static final Map<String, String> LINES_BY_CHARSET = Map.of(
            "UTF-8", "job finished: 数据 arrived from the café, and the job counted the 数据\n",
            "GB18030", "job 完成: 数据 已经 写入 集群, 数据 没有 丢失, 中文 日志 完成\n",
            "Shift_JIS", "job 完了: ログ を 読み込み、 ログ の 単語 を 数えました\n",
            "windows-1252", "Le job est terminé: le café a envoyé ses données à l'entrepôt, déjà prêt\n",
            "UTF-16", "The nightly job read the ログ and the 数据, then the next job began\r\n");

    private DemoSample() {}

    static Path writeTo(Path folder) throws IOException {
        Files.createDirectories(folder);
        for (Map.Entry<String, String> sample : LINES_BY_CHARSET.entrySet()) {
            Files.writeString(
                    folder.resolve(sample.getKey() + ".log"),
                    sample.getValue().repeat(100),
                    Charset.forName(sample.getKey()));
        }
        return folder;
    }
}
