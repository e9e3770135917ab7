#pragma once

#include "ui/panels/parts/jump_table.h"

namespace stallview::ui {

/// Sentences that wrap and are never cut, each beside a stripe in its cause's colour.
class SentenceList final : public JumpTable {
public:
    struct Item {
        QColor color;
        QString sentence;
        /// A muted line under the sentence. May be empty.
        QString note;
        report::Place place;
    };

    enum class Height : std::uint8_t { Scrolls, FitsItems };

    SentenceList(ViewState& view, const QString& name, Height height);

    void setItems(const std::vector<Item>& items);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitRows();
    void copySelection() const;

    Height m_height;
};

} // namespace stallview::ui
