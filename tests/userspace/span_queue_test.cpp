#include "core/load/file_store.h"
#include "core/trackers/span_queue.h"
#include "tests/support/test_registry.h"

#include <QDir>

#include <random>

using namespace stallview;

namespace {

class SpanQueueTest : public QObject {
    Q_OBJECT

    static Field numberField(std::int64_t number)
    {
        return {NameId{2}, Field::Type::Integer, Field::Use::Detail, number};
    }

private slots:
    void writesTheSameHoweverLongSpansWait()
    {
        load::FileStore store(QDir::tempPath());
        SpanLaneBuilder queued(store);
        std::unordered_set<NameId> nesting;
        trackers::SpanQueue queue(queued, store, nesting);
        std::mt19937 random(18);
        std::vector<Span> spans;
        std::multimap<Time, trackers::SpanQueue::Ticket> ends;
        const auto endUntil = [&](Time time) {
            for (; !ends.empty() && ends.begin()->first <= time; ends.erase(ends.begin())) {
                queue.fieldsOf(ends.begin()->second).push_back(numberField(toNs(ends.begin()->first)));
                queue.end(ends.begin()->second, ends.begin()->first);
            }
        };
        for (std::int64_t i = 0; i < 20'000; ++i) {
            const Time begin = timeFromNs(i);
            endUntil(begin);
            spans.push_back({{begin, begin + Duration(1 + random() % (i % 2500 < 3 ? 6000 : 5))}, NameId{1}});
            const trackers::SpanQueue::Ticket ticket = queue.begin(begin, NameId{1}, true);
            queue.fieldsOf(ticket).push_back(numberField(i));
            ends.emplace(spans.back().range.end, ticket);
        }
        endUntil(Time::max());

        SpanLaneBuilder direct(store);
        for (const Span& span : spans)
            direct.add(span, std::array{numberField(toNs(span.range.begin)), numberField(toNs(span.range.end))});
        const SpanLane found = queued.take(Taking::Final);
        const SpanLane expected = direct.take(Taking::Final);
        store.flush();
        QCOMPARE(found.levels.size(), expected.levels.size());
        for (std::size_t i = 0; i < found.levels.size(); ++i)
            QVERIFY(found.levels[i].spans.copyOf(0, spans.size()) == expected.levels[i].spans.copyOf(0, spans.size()));
        QVERIFY(found.fields.copyOf(0, 2 * spans.size()) == expected.fields.copyOf(0, 2 * spans.size()));
    }

    void spansBehindOneThatNeverEndsLeaveMemory()
    {
        constexpr std::size_t count = 50'000;
        load::FileStore store(QDir::tempPath());
        SpanLaneBuilder lane(store);
        std::unordered_set<NameId> nesting;
        trackers::SpanQueue queue(lane, store, nesting);
        const trackers::SpanQueue::Ticket endless = queue.begin(Time(), NameId{1}, false);
        for (std::int64_t i = 1; i <= std::int64_t{count}; ++i)
            queue.end(queue.begin(timeFromNs(2 * i), NameId{3}, false), timeFromNs(2 * i + 1));
        store.flush();
        QVERIFY(std::size_t(store.size()) > count * sizeof(Span) * 9 / 10);

        queue.abandon(endless, timeFromNs(3 * count));
        const SpanLane written = lane.take(Taking::Final);
        store.flush();
        QCOMPARE(written.levels.at(0).spans[0].ends, Span::Ends::EndMissing);
        QCOMPARE(written.levels.at(1).spans.size(), count);
    }
};

} // namespace

STALLVIEW_TEST(SpanQueueTest)
#include "span_queue_test.moc"
