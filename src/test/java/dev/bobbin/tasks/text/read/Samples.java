package dev.bobbin.tasks.text.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;

/** A few sentences in each of several languages, with the legacy charsets that people save them in. */
public enum Samples {
    CHINESE("今天的天气很好，我们一起去公园散步。服务器在凌晨三点重新启动，没有丢失任何数据。", "GB18030"),
    TRADITIONAL("今天的天氣很好，我們一起去公園散步。許多功能已經更新，請重新啟動伺服器。", "x-windows-950"),
    JAPANESE("今日は天気が良いので、公園を散歩しました。ソフトの表示機能を更新してください。", "windows-31j", "x-eucJP-Open", "ISO-2022-JP-2"),
    KOREAN("오늘은 날씨가 좋아서 공원에서 산책을 했습니다. 서버를 다시 시작해 주세요.", "x-windows-949", "x-Johab"),
    RUSSIAN(
            "Сегодня хорошая погода, и мы пошли гулять в парк. Январь был холодным.",
            "windows-1251",
            "KOI8-R",
            "IBM866",
            "ISO-8859-5",
            "IBM855",
            "x-MacCyrillic"),
    GREEK("Σήμερα ο καιρός είναι καλός και πήγαμε βόλτα στο πάρκο. Άνοιξε την πόρτα.", "windows-1253", "ISO-8859-7"),
    HEBREW("היום מזג האוויר נעים והלכנו לטייל בפארק. השרת הופעל מחדש בלילה.", "windows-1255"),
    ARABIC("الطقس جميل اليوم وذهبنا إلى الحديقة. تمت إعادة تشغيل الخادم في الليل.", "windows-1256", "ISO-8859-6"),
    THAI("วันนี้อากาศดีมาก พวกเราจึงไปเดินเล่นที่สวนสาธารณะ", "x-windows-874"),
    FRENCH(
            "Le cœur de l'été: nous sommes allés à la forêt, où ma sœur a déjà dépensé 5 €.",
            "windows-1252",
            "ISO-8859-15",
            "x-MacRoman"),
    GERMAN("Die Größe der Datei überschreitet die Beschränkung für öffentliche Ordner.", "windows-1252", "IBM850"),
    POLISH(
            "Dziś jest piękna pogoda, więc poszliśmy na spacer. Proszę usunąć błędne pliki.",
            "windows-1250",
            "ISO-8859-2",
            "ISO-8859-13",
            "IBM852"),
    CZECH(
            "Dnes je krásné počasí, a tak jsme šli na procházku. Přečtěte si, že už můžete.",
            "windows-1250",
            "ISO-8859-2"),
    TURKISH("Bugün hava çok güzel olduğu için parkta yürüyüşe çıktık.", "windows-1254", "IBM857"),
    LITHUANIAN("Šiandien gražus oras, todėl išėjome pasivaikščioti į parką.", "windows-1257"),
    HINDI("आज मौसम अच्छा है, इसलिए हम पार्क में टहलने गए।");

    public final String text;
    private final String charsets;

    Samples(String text, String... legacy) {
        this.text = text;
        this.charsets = String.join(" ", legacy) + " UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-32BE";
    }

    public List<Charset> charsets() {
        return Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(charsets)
                .map(Charset::forName)
                .toList();
    }

    public static byte[] encode(String text, String charset) {
        assertThat(Charset.forName(charset).newEncoder().canEncode(text)).isTrue();
        return text.getBytes(Charset.forName(charset));
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
