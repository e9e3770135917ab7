#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace stallview::ui {

/// A dialog of stacked lines, above its buttons.
class SmallDialog : public QDialog {
public:
    SmallDialog(const QString& title, QDialogButtonBox::StandardButtons offered, QWidget* parent)
        : QDialog(parent), m_buttons(new QDialogButtonBox(offered))
    {
        setWindowTitle(title);
        auto* layout = new QVBoxLayout(this);
        layout->setSizeConstraint(QLayout::SetFixedSize);
        layout->setContentsMargins(18, 16, 18, 14);
        layout->addStrut(fontMetrics().height() * 28);
        layout->addLayout(m_lines);
        layout->addSpacing(8);
        layout->addWidget(m_buttons);
        connect(m_buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    QVBoxLayout& lines() const { return *m_lines; }
    void setAcceptable(bool acceptable) const { m_buttons->button(QDialogButtonBox::Ok)->setEnabled(acceptable); }

private:
    QVBoxLayout* m_lines = new QVBoxLayout;
    QDialogButtonBox* m_buttons;
};

} // namespace stallview::ui
