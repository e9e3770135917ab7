#include "core/kernel/prev_state.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class PrevStateTest : public QObject {
    Q_OBJECT

private slots:
    void decodes_data()
    {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<QString>("tracer");
        // A value with ! is that of a thread seen to exit; with ? the trace has no exit events.
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("meanings");
        QTest::newRow("3.6") << "3.6.11"
                             << "2.1.0"
                             << "0 512 513 1 130 64"
                             << "preempted,preempted,preempted,sleeping,uninterruptible,dead";
        QTest::newRow("3.10") << "3.10.31"
                              << "2.5.0"
                              << "1024 1026 512 132 16"
                              << "preempted,preempted,parked,stopped,dead";
        QTest::newRow("4.4") << "4.4.3"
                             << "2.8.0"
                             << "2048 1026 8 64"
                             << "preempted,idle kernel thread,traced,dead";
        QTest::newRow("raw") << "4.15.0"
                             << "2.10.6"
                             << "4096 128? 64 1026 258"
                             << "preempted,dead,parked,idle kernel thread,uninterruptible";
        QTest::newRow("reported") << "6.1.0"
                                  << "2.13.9"
                                  << "256 128? 64 16 32 4 8"
                                  << "preempted,idle kernel thread,parked,dead,dead,stopped,traced";
        QTest::newRow("late 2.10") << "5.0.0"
                                   << "2.10.12"
                                   << "128?"
                                   << "idle kernel thread";
        QTest::newRow("2.11.0, raw") << "4.18.7"
                                     << "2.11.0"
                                     << "128? 128! 1026 128?"
                                     << "unknown,dead,idle kernel thread,dead";
        QTest::newRow("2.11.0, reported") << "4.18.7"
                                          << "2.11.0"
                                          << "128 256 128?"
                                          << "idle kernel thread,preempted,idle kernel thread";
        QTest::newRow("values overrule the version") << "4.19.0"
                                                     << "2.10.8"
                                                     << "256 128"
                                                     << "preempted,idle kernel thread";
        QTest::newRow("nonsense") << "6.1.0"
                                  << "2.13.9"
                                  << "-1 96 20000"
                                  << "unknown,unknown,unknown";
    }

    void decodes()
    {
        QFETCH(QString, kernel);
        QFETCH(QString, tracer);
        QFETCH(QString, values);
        using Exiting = kernel::PrevStateDecoder::Exiting;
        kernel::PrevStateDecoder decoder({"", QVersionNumber::fromString(kernel), QVersionNumber::fromString(tracer)});
        QStringList found;
        for (QString value : values.split(' ')) {
            const Exiting exiting = value.endsWith('!')   ? Exiting::Yes
                                    : value.endsWith('?') ? Exiting::Unrecorded
                                                          : Exiting::No;
            const kernel::Departure departure = decoder.decode(value.remove('!').remove('?').toInt(), exiting);
            found << (departure.isDead                    ? "dead"
                      : departure.state == State::Unknown ? "unknown"
                                                          : reasonName(departure.reason));
        }
        QTEST(found.join(','), "meanings");
    }
};

STALLVIEW_TEST(PrevStateTest)
#include "prev_state_test.moc"
