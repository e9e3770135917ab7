#include "core/analysis/deoptimization_sites.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <map>

using namespace stallview;
using namespace stallview::test;

class DeoptimizationsTest : public QObject {
    Q_OBJECT

    /// For each "Class.method:line", how often it had each reason, action and stack.
    using Sites = std::map<QString, std::map<QString, std::int64_t>>;

    static QString methodName(const QJsonValue& method)
    {
        return method["type"]["name"].toString().replace('/', '.') + '.' + method["name"].toString();
    }

    static Sites printedByTheJdk(const QString& path)
    {
        const QJsonDocument printed = QJsonDocument::fromJson(readFile(path));
        Sites sites;
        for (const QJsonArray events = printed["recording"]["events"].toArray(); const QJsonValue each : events) {
            const QJsonValue event = each["values"];
            QStringList frames;
            for (const QJsonArray stack = event["stackTrace"]["frames"].toArray(); const QJsonValue frame : stack)
                frames << methodName(frame["method"]);
            auto& site = sites[methodName(event["method"]) + ':' + QString::number(event["lineNumber"].toInt())];
            for (const QString& text :
                 QStringList{"all", event["reason"].toString(), event["action"].toString(), frames.join('\n')})
                ++site[text];
        }
        return sites;
    }

private slots:
    void sitesAndTheirStacksAreThoseThatTheJdkPrints()
    {
        // The program that wrote the recording lies beside it.
        const QString folder = unpacked(sourcePath("tests/data/jvm/deoptimizations.tar.xz")) + "/deoptimizations/";
        const Trace trace = withJvmFiles({folder + "deopts.jfr"});
        const Jvm& jvm = *trace.jvms.at(0);
        const std::vector<analysis::DeoptimizationSite> sites =
            analysis::deoptimizationSites(analysis::jvmScopes(trace, trace.extent).at(0), {jvm, {}});
        Sites found;
        for (const analysis::DeoptimizationSite& site : sites) {
            auto& counts = found[jvm.text(site.first->method).section('(', 0, 0) + ':' +
                                 QString::number(site.first->line.value_or(0))];
            counts["all"] += site.count;
            for (const auto& texts : {site.reasons, site.actions, site.stacks}) {
                for (const analysis::TextCount& each : texts)
                    counts[jvm.text(each.text)] += each.count;
            }
        }
        QCOMPARE(sites.size(), 3U);
        QVERIFY(found == printedByTheJdk(folder + "jfr-print.json"));

        // One call is reached from two callers. The commonest site and stack come first.
        QCOMPARE(sites[0].count, 8);
        QCOMPARE(sites[0].stacks.size(), 2U);
        QCOMPARE(jvm.text(sites[0].stacks[0].text), "Deopts.measure\nDeopts.print\nDeopts.main");
    }
};

STALLVIEW_TEST(DeoptimizationsTest)
#include "deoptimizations_test.moc"
