#pragma once

#include "core/analysis/jit_summary.h"
#include "ui/panels/jvm/jvm_panel.h"

class QLineEdit;
class QPlainTextEdit;

namespace stallview::ui {

class FigureStrip;

class CompilerPanel final : public JvmPanel {
public:
    explicit CompilerPanel(ViewState& view) : JvmPanel(view, "Compiler") {}

private:
    QWidget* fillContent(QBoxLayout& lines) override;
    bool canShow(const Jvm& jvm) const override;
    void showNothingRecorded() override;
    void refreshJvm(const std::shared_ptr<const Jvm>& jvm) override;

    void showSummary(const analysis::JitSummary& summary, std::size_t failures);
    void chooseMethodIn(std::size_t row);
    void spellOut(std::size_t row);

    QLabel* m_notice = nullptr;
    CommandBox* m_flag = nullptr;
    FigureStrip* m_figures = nullptr;
    Chart* m_chart = nullptr;
    QLineEdit* m_search = nullptr;
    QTabBar* m_tabs = nullptr;
    QLabel* m_tableNote = nullptr;
    TableView* m_table = nullptr;
    QLabel* m_rowDetail = nullptr;
    QPlainTextEdit* m_stacks = nullptr;
    /// The method of the row that was last chosen, whose history is shown.
    QString m_method;
};

} // namespace stallview::ui
