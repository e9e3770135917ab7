// Takes the manual's pictures from the real window: `pictures FOLDER`.

#include "core/load/workers.h"
#include "tests/support/test_data.h"
#include "tests/ui/window_helpers.h"
#include "ui/theme.h"

#include <QTemporaryDir>

#include <algorithm>
#include <functional>

using namespace stallview;

namespace {

class Shoot {
public:
    Shoot(const QString& recording, ui::ThemeChoice theme, QSize size, const QStringList& before = {})
        : m_window({{recording}}, before)
    {
        ui::ThemeSwitch::instance().choose(theme);
        if (!test::settle(m_window))
            qFatal("%s does not load", qPrintable(recording));
        if (!before.isEmpty() && !QTest::qWaitFor([&] { return m_window.comparison().result() != nullptr; }, 60'000))
            qFatal("The comparison does not finish");
        m_window.resize(size);
        m_window.workspace().resetLayout();
    }

    ui::ViewState& view() { return m_window.view(); }
    void hideSide() { m_window.workspace().showGroup(Qt::RightDockWidgetArea, false); }

    ui::Panel& show(const QString& title)
    {
        ui::Panel& panel = test::panelTitled(m_window, title);
        m_window.workspace().bringForward(panel);
        rest();
        return panel;
    }

    /// The panel's visible tables count from the left.
    void clickFirstRow(const QString& title, qsizetype tableIndex = 0)
    {
        const ui::Panel& panel = show(title);
        QList<QTableView*> tables = panel.findChildren<QTableView*>();
        tables.removeIf(std::not_fn(&QWidget::isVisible));
        std::ranges::sort(tables, {}, [&](const QWidget* table) { return table->mapTo(&panel, QPoint()).x(); });
        if (tableIndex >= tables.size())
            qFatal("%s has too few tables", qPrintable(title));
        test::clickRow(*tables[tableIndex], 0);
    }

    void save(const QString& name)
    {
        rest();
        if (!m_window.grab().save(QCoreApplication::arguments().at(1) + '/' + name + ".png"))
            qFatal("Cannot save %s", qPrintable(name));
    }

private:
    void rest()
    {
        QTest::qWait(300);
        if (!QTest::qWaitFor([&] { return test::arePanelsUpToDate(m_window); }, 60'000))
            qFatal("A panel does not finish");
        QTest::qWait(100);
    }

    ui::MainWindow m_window;
};

void shootOverview()
{
    Shoot shoot(test::recording("jvm-g1"), ui::ThemeChoice::Dark, {1680, 1000});
    shoot.clickFirstRow("Pauses");
    const Time origin = shoot.view().origin();
    shoot.view().zoomTo({origin + 6200ms, origin + 12'200ms});
    shoot.save("window");
}

void shootFindings()
{
    Shoot shoot(test::sourcePath("resources/redis-aof.tar.xz"), ui::ThemeChoice::Light, {1400, 800});
    shoot.clickFirstRow("Findings");
    shoot.save("findings");
}

void shootPauses()
{
    Shoot shoot(test::recording("jvm-g1"), ui::ThemeChoice::Light, {1400, 900});
    shoot.hideSide();
    shoot.clickFirstRow("Pauses");
    shoot.save("pauses");
}

void shootPath()
{
    Shoot shoot(test::recording("chain"), ui::ThemeChoice::Light, {1400, 760});
    const Time origin = shoot.view().origin();
    const TimeRange twoRounds{origin + 372ms, origin + 488ms};
    shoot.view().setSelectedRange(twoRounds);
    shoot.view().jumpTo({.thread = shoot.view().trace()->threadsWithTid(Tid{230}).at(0)});
    shoot.show("Critical path");
    shoot.view().zoomTo({twoRounds.begin - 4ms, twoRounds.end + 4ms});
    shoot.view().setFilter("chain-");
    shoot.save("path");
}

void shootComparison()
{
    Shoot shoot(test::sourcePath("tests/pictures/after.tar.xz"), ui::ThemeChoice::Light, {1400, 860},
                {test::sourcePath("tests/pictures/before.tar.xz")});
    shoot.clickFirstRow("Compare");
    shoot.save("compare");
}

void shootSpans()
{
    Shoot shoot(test::sourcePath("tests/pictures/after.tar.xz"), ui::ThemeChoice::Light, {1400, 760});
    shoot.clickFirstRow("Spans", 1);
    shoot.save("spans");
}

void shootStacks()
{
    Shoot shoot(test::recording("jvm-g1"), ui::ThemeChoice::Light, {1400, 900});
    shoot.hideSide();
    shoot.clickFirstRow("Stacks");
    shoot.save("stacks");
}

void shootResources()
{
    Shoot shoot(test::sourcePath("resources/redis-aof.tar.xz"), ui::ThemeChoice::Light, {1400, 700});
    shoot.clickFirstRow("Resources");
    shoot.save("resources");
}

void shootHealth()
{
    Shoot shoot(test::recording("lossy"), ui::ThemeChoice::Light, {1400, 700});
    shoot.show("Trace health");
    shoot.save("health");
}

} // namespace

int main(int argc, char** argv)
{
    if (const std::optional<int> status = stallview::load::runIfWorker(argc, argv))
        return *status;
    if (argc != 2) {
        std::puts("Usage: pictures FOLDER");
        return 2;
    }
    const QTemporaryDir home;
    test::keepUserFilesIn(home);
    const QApplication application(argc, argv);
    ui::prepareLook();
    shootFindings();
    shootOverview();
    shootPauses();
    shootPath();
    shootComparison();
    shootSpans();
    shootStacks();
    shootResources();
    shootHealth();
    return 0;
}
