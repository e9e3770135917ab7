#include "tests/jvm/planted_secrets.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace stallview;

class FlightEventsCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_file = m_folder.filePath("app.jfr");

private slots:
    void initTestCase() { test::writeFile(m_file, test::flightWithSecrets()); }

    void showsNoSecretInAnyFormat()
    {
        QVERIFY(test::readFile(m_file).contains(test::plantedSecret.toUtf8()));
        for (const QString format : {"table", "csv", "json"}) {
            const test::ProgramResult result = test::runStallview({"events", m_file, "--format", format});
            QVERIFY(result.out.contains("harmless"));
            QVERIFY(!(result.out + result.err).contains(test::plantedSecret.toUtf8()));
        }
    }

    void aSearchCannotProbeForASecret()
    {
        const auto namesWith = [&](const QString& text) {
            const test::ProgramResult result =
                test::runStallview({"events", m_file, "--count", "--grep", text, "--format", "json"});
            return result.status == 0 ? result.json().array().size() : -1;
        };
        QCOMPARE(namesWith(test::plantedSecret), 0);
        QCOMPARE(namesWith("harmless"), 1);
        QCOMPARE(namesWith(""), test::eventsWithoutSecrets);
    }

    void whatIsNotRecordedIsNull()
    {
        const QJsonArray events =
            test::runStallview({"events", m_file, "--from", "2ms", "--format", "json"}).json().array();
        QCOMPARE(events.size(), 1);
        const QJsonObject event = events.first().toObject();
        QCOMPARE(event["name"], "shop.Request");
        QVERIFY(event["host"].isNull() && event["cpu"].isNull() && event["tid"].isNull());
        QCOMPARE(test::runStallview({"info", m_file, "--format", "json"}).json()["events"].toInt(), 0);
    }
};

STALLVIEW_TEST(FlightEventsCommandTest)
#include "flight_events_test.moc"
