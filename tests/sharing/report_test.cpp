#include "ui/html/report.h"

#include "tests/jvm/planted_secrets.h"
#include "tests/sharing/loopback_server.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/stalled_server.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"
#include "ui/cause_color.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QStandardPaths>

namespace stallview::ui {
namespace {

/// Opens each page in a frame, and replaces itself with what the browser made of them.
constexpr const char* inspectingPage = R"(<!DOCTYPE html><body>
<iframe src=sample.html></iframe><iframe src=hostile.html></iframe><iframe src=unguarded.html></iframe>
<iframe src=control.html></iframe>
<script>
onload = () => {
    const facts = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
        text: page.title + page.body.innerText,
        elements: [...new Set([...page.querySelectorAll("*")].map(each => each.localName))],
        pictures: [...page.images].map(each => each.naturalWidth),
        stripes: [...page.querySelectorAll(".summary li")].map(each => getComputedStyle(each).borderLeftColor),
        deadLinks: [...page.links].filter(each => !page.getElementById(each.hash.slice(1))).length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    }));
    document.body.textContent = "FACTS" + encodeURIComponent(JSON.stringify(facts)) + "FACTS";
};
</script>)";

} // namespace

class ReportTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QStringList m_server = test::writeStalledServer(m_folder.filePath("server"));
    const QString m_report = m_folder.filePath("report.html");

    static ReportContent contentOf(const TracePtr& trace, const load::Bookmarks& bookmarks = {})
    {
        return gatherReport({trace, trace->extent, bookmarks});
    }

    /// Empty if it cannot be saved.
    QByteArray reportOn(const TracePtr& trace, const load::Bookmarks& bookmarks = {}) const
    {
        return saveReport(m_report, contentOf(trace, bookmarks)) ? QByteArray() : test::readFile(m_report);
    }

    static QList<QImage> picturesIn(const QByteArray& html)
    {
        QList<QImage> pictures;
        for (const QRegularExpressionMatch& match : QRegularExpression("base64,([^\"]*)").globalMatch(QString(html)))
            pictures << QImage::fromData(QByteArray::fromBase64(match.captured(1).toLatin1()));
        return pictures;
    }

    /// By the browser's log: what pages asked for, as against the browser on its own behalf.
    QStringList requestsOfPages() const
    {
        QStringList urls;
        for (const QJsonValue event :
             QJsonDocument::fromJson(test::readFile(m_folder.filePath("net.json")))["events"].toArray()) {
            if (const QJsonValue initiator = event["params"]["initiator"];
                initiator.isString() && initiator != "not an origin")
                urls << event["params"]["url"].toString();
        }
        urls.removeDuplicates();
        return urls;
    }

    /// No name resolves. All that the browser asks for goes to the server, even what cannot be turned off.
    QJsonArray inspectInBrowser(const test::LoopbackServer& server) const
    {
        test::writeFile(m_folder.filePath("inspect.html"), inspectingPage);
        QProcess browser;
        browser.start("chromium", {"--headless",
                                   "--no-sandbox",
                                   "--disable-gpu",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--disable-extensions",
                                   "--disable-default-apps",
                                   "--disable-features=NetworkTimeServiceQuerying",
                                   "--gaia-url=" + server.url(),
                                   "--component-updater=url-source=" + server.url(),
                                   "--log-net-log=" + m_folder.filePath("net.json"),
                                   "--proxy-server=" + server.url(),
                                   "--proxy-bypass-list=<-loopback>",
                                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                   "--allow-file-access-from-files",
                                   "--user-data-dir=" + m_folder.filePath("browser"),
                                   "--dump-dom",
                                   QUrl::fromLocalFile(m_folder.filePath("inspect.html")).toString()});
        if (!QTest::qWaitFor([&] { return browser.state() == QProcess::NotRunning; }, 180'000))
            return {};
        const QString facts = QString(browser.readAllStandardOutput()).section("FACTS", 1, 1);
        return QJsonDocument::fromJson(QByteArray::fromPercentEncoding(facts.toLatin1())).array();
    }

private slots:
    void init() { QFile::remove(m_report); }

    void rendersInABrowserWithNoNetworkAndHostileNamesAsText()
    {
        if (QStandardPaths::findExecutable("chromium").isEmpty())
            QSKIP("chromium is not installed");
        const test::LoopbackServer server;
        QVERIFY(server.isListening());
        const QString samplePage = m_folder.filePath("sample.html");
        QCOMPARE(test::runStallview({"report", "-o", samplePage, test::recording("jvm-g1")}).status, 0);
        QVERIFY(QFileInfo(samplePage).size() < 2'000'000);

        const auto hostile = [&](const QString& what) {
            return what + "\"'></title></style><img src=" + server.url() +
                   "/leak><script>document.write(1)</script>&lt;%1";
        };
        Trace trace = *test::load(m_server);
        trace.title = hostile("file");
        trace.hosts = {hostile("host")};
        for (Thread& thread : trace.threads)
            thread.name = hostile("thread");
        trace.names.replaceInStrings("app:request", hostile("span"));
        trace.diagnostics.push_back({.message = hostile("skipped"), .remedy = hostile("remedy")});
        const QByteArray page = reportOn(std::make_shared<const Trace>(trace), {{trace.extent, hostile("bookmark")}});
        test::writeFile(m_folder.filePath("hostile.html"), page);
        // The policy must not be all that keeps it safe.
        QVERIFY(page.contains("Content-Security-Policy\" content=\"default-src 'none';"));
        test::writeFile(m_folder.filePath("unguarded.html"),
                        QByteArray(page).replace("Content-Security-Policy", "None"));
        test::writeFile(m_folder.filePath("control.html"), "<img src=" + server.url().toUtf8() + "/control>");

        const QJsonArray facts = inspectInBrowser(server);
        QCOMPARE(facts.size(), 4);
        QCOMPARE(requestsOfPages(), QStringList(server.url() + "/control"));
        QCOMPARE(server.requests().filter("/control").size(), 1);
        QCOMPARE(server.requests().filter("/leak"), QStringList());
        for (const int which : {0, 1, 2}) {
            const QJsonValue each = facts[which];
            QVERIFY(each["pictures"].toArray().size() >= 2 && !each["pictures"].toArray().contains(0));
            QVERIFY(!each["elements"].toArray().contains("script"));
            QCOMPARE(each["deadLinks"].toInt(-1), 0);
            // A frame is 300 pixels wide.
            QCOMPARE(each["overflow"].toInt(-1), 0);
            const QColor color = causeColor(analysis::Cause::CpuContention);
            QCOMPARE(each["stripes"][0].toString(),
                     QString("rgb(%1, %2, %3)").arg(color.red()).arg(color.green()).arg(color.blue()));
        }
        for (const char* text :
             {"held by noisy-neighbor", "Longest pauses", "906 ms", "App throughput", "Compiler", "Health"})
            QVERIFY2(facts[0]["text"].toString().contains(text), text);
        for (const char* what : {"file", "host", "thread", "span", "skipped", "remedy", "bookmark"})
            QVERIFY2(facts[1]["text"].toString().contains(hostile(what)) &&
                         facts[2]["text"].toString().contains(hostile(what)),
                     what);
    }

    void holdsNoSecretOfAJvm()
    {
        test::writeFile(m_folder.filePath("app.jfr"), test::flightWithSecrets());
        const QByteArray secret = test::plantedSecret.toUtf8();
        test::writeFile(m_folder.filePath("gc.log"),
                        "CommandLine flags: -XX:OnError=" + secret +
                            " -XX:+PrintGC\n"
                            "1.000: [Full GC (System.gc())  2048K->1024K(4096K), 0.5000000 secs]\n");
        for (const char* name : {"app.jfr", "gc.log"}) {
            const QByteArray page = reportOn(test::load({m_folder.filePath(name)}));
            QVERIFY(page.contains("Garbage collection") && !page.contains(secret));
            QVERIFY(!page.contains(m_folder.path().toUtf8()));
        }
    }

    void staysSmallHoweverMuchThereIs()
    {
        Trace trace = *test::load(m_server);
        trace.diagnostics.assign(20'000, {.message = "Some events were skipped."});
        load::Bookmarks bookmarks(20'000, {{}, "note"});
        bookmarks.front().note = QString(1'000'000, 'x');
        const QByteArray page = reportOn(std::make_shared<const Trace>(trace), bookmarks);
        QCOMPARE(page.count("And 19,800 more rows"), 2);
        QVERIFY(page.contains("20,000 warnings"));
        QVERIFY(page.size() < 500'000);
    }

    void isSavedWholeOrNotAtAllAndNeverInARecording()
    {
        const QString log = m_folder.filePath("log.html");
        const QByteArray lines = test::readFile(test::sourcePath("tests/data/jvm/jdk8-cms.log"));
        test::writeFile(log, lines);
        const QString other = test::writeStalledServer(m_folder.filePath("other")).front();
        QVERIFY(QFile::link(m_server.front(), m_folder.filePath("linked")));
        QVERIFY(QFile::link(m_server.front() + "/metadata", m_folder.filePath("metadata.html")));
        QVERIFY(QFile::link(m_server.front() + "/new", m_folder.filePath("dangling.html")));
        const ReportContent content = contentOf(test::load({m_folder.filePath("server")}));
        for (const QString& path : {log, other + "/a.html", m_folder.filePath("server/a.html"),
                                    m_folder.filePath("linked/a.html"), m_folder.filePath("other/../server/a.html"),
                                    m_folder.filePath("metadata.html"), m_folder.filePath("dangling.html")})
            QVERIFY2(saveReport(path, content).value_or(Error()).message.contains("recording"), qPrintable(path));
        QCOMPARE(test::readFile(log), lines);
        QVERIFY(!refusedReportPath(m_folder.filePath("server.html"), content.request));

        test::writeFile(m_report, "old");
        const test::FileSizeLimit limit(10'000);
        QVERIFY(saveReport(m_report, content));
        QCOMPARE(test::readFile(m_report), "old");
    }

    void leadsWithWhatChangedSinceTheBaseline()
    {
        const auto writeLog = [&](const QString& name, double pauseMs) {
            QString log = "[0.003s][info][gc] Using G1\n";
            for (int id = 0; id < 100; ++id) {
                log += QString::asprintf(
                    "[%d.000s][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) %.3fms\n",
                    id + 1, id, pauseMs + id % 7 * 0.1);
            }
            test::writeFile(m_folder.filePath(name + "/gc.log"), log.toUtf8());
            return m_folder.filePath(name);
        };
        const QStringList sides{"--baseline", writeLog("quick", 5), writeLog("slow", 50)};
        QCOMPARE(test::runStallview(QStringList{"report", "-o", m_report} + sides).status, 0);
        const QString comparison = QString(test::readFile(m_report)).section("</section>", 0, 0);
        for (const char* text : {"Before: quick", "After: slow", "Worse: ", "45.0 ms", "Chart: "})
            QVERIFY2(comparison.contains(text), text);
        QCOMPARE(test::runStallview(QStringList{"report", "-o", sides[1] + "/a.html"} + sides).status, 1);
        QVERIFY(!QFile::exists(sides[1] + "/a.html"));

        QVERIFY(QFile::remove(m_report));
        MainWindow window({.paths = {sides[2]}}, {sides[1]});
        QVERIFY(test::settle(window));
        QTRY_VERIFY(window.comparison().result());
        test::chooseFile(window, m_report);
        test::trigger(window, "saveReport");
        QVERIFY(test::readFile(m_report).contains("Before: quick") && test::readFile(m_report).contains("45.0 ms"));
    }

    void aDarkWindowSavesALightReportOnItsSelection()
    {
        MainWindow window({.paths = {test::sourcePath("tests/data/jvm/jdk8-cms.log")}});
        QVERIFY(test::settle(window));
        ThemeSwitch::instance().choose(ThemeChoice::Dark);
        const auto restore = qScopeGuard([] { ThemeSwitch::instance().choose(ThemeChoice::Light); });
        const TimeRange all = window.view().trace()->extent;
        window.view().setSelectedRange(TimeRange{all.begin, all.begin + all.length() / 2});
        test::chooseFile(window, m_report);
        test::trigger(window, "saveReport");
        QVERIFY(theme().isDark);
        const QByteArray page = test::readFile(m_report);
        QVERIFY(page.contains("This report is about the ") && page.contains("Chart: Heap used"));
        QVERIFY(!picturesIn(page).isEmpty());
        for (const QImage& picture : picturesIn(page))
            QCOMPARE(picture.pixelColor(2, 2), Theme::light().base);
    }
};

STALLVIEW_TEST(ReportTest)

} // namespace stallview::ui

#include "report_test.moc"
