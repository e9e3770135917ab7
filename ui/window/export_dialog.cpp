#include "ui/window/dialogs.h"

#include "core/model/text.h"
#include "ui/save_file.h"
#include "ui/settings.h"
#include "ui/timeline/picture.h"
#include "ui/timeline/proof.h"
#include "ui/widgets.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QPushButton>
#include <QSpinBox>

namespace stallview::ui {
namespace {

constexpr QSize previewSize(480, 290);

std::vector<std::span<const Row>> rowsInSight(const TimelineView& timeline)
{
    std::vector<std::span<const Row>> rows;
    for (const RowBand& band : timeline.bands())
        rows.push_back(band.rows);
    return rows;
}

int pictureWidthFor(const TimelineView& timeline)
{
    constexpr int leastUseful = 1200;
    return std::clamp(timeline.width(), leastUseful, TimelinePicture::mostWidth);
}

class ExportDialog : public QDialog {
public:
    ExportDialog(const ViewState& view, TimelineView& timeline);

    TimelinePicture picture(std::size_t rowLimit = TimelinePicture::mostRows) const;
    QString ending() const { return m_format->currentData().toString(); }
    int scale() const { return m_format->currentIndex() == 0 ? 2 : 1; }
    void remember() const { userSettings().setValue("exportFormat", m_format->currentIndex()); }

private:
    void updatePreview();

    const ViewState& m_view;
    const TimelineView& m_timeline;
    QComboBox* m_rows = new QComboBox;
    QSpinBox* m_width = new QSpinBox;
    QComboBox* m_format = new QComboBox;
    QComboBox* m_theme = new QComboBox;
    QLabel* m_preview = new QLabel;
    QLabel* m_size = plainLabel({}, LabelRole::Muted);
};

ExportDialog::ExportDialog(const ViewState& view, TimelineView& timeline)
    : QDialog(&timeline), m_view(view), m_timeline(timeline)
{
    setWindowTitle("Export Picture");
    m_rows->addItems({"The visible rows", "All matching rows"});
    if (!view.sentenceInView().isEmpty()) {
        m_rows->addItem("Victim and culprit");
        m_rows->setCurrentIndex(m_rows->count() - 1);
    }
    m_width->setRange(TimelinePicture::leastWidth, TimelinePicture::mostWidth);
    m_width->setSingleStep(100);
    m_width->setSuffix(" px");
    m_width->setKeyboardTracking(false);
    m_width->setValue(pictureWidthFor(timeline));
    m_format->addItem("PNG, double resolution", "png");
    m_format->addItem("PNG", "png");
    m_format->addItem("SVG (vectors)", "svg");
    m_format->addItem("PDF (vectors)", "pdf");
    m_format->setCurrentIndex(std::clamp(userSettings().value("exportFormat").toInt(), 0, m_format->count() - 1));
    m_theme->addItems({"Light", "Dark"});
    m_theme->setCurrentIndex(theme().isDark ? 1 : 0);
    m_preview->setAccessibleName("Preview");
    m_preview->setProperty("role", "command");
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setFixedSize(previewSize + QSize(16, 16));

    auto* form = new QFormLayout;
    const std::initializer_list<std::pair<QString, QWidget*>> fields{
        {"Rows", m_rows}, {"Width", m_width}, {"Format", m_format}, {"Theme", m_theme}};
    for (const auto& [name, field] : fields) {
        form->addRow('&' + name, field);
        field->setAccessibleName(name);
    }
    form->addRow(m_size);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Save…", QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(14);
    layout->addWidget(m_preview, 0, 0, 2, 1);
    layout->addLayout(form, 0, 1);
    layout->addWidget(buttons, 1, 1, Qt::AlignBottom);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    for (QComboBox* box : {m_rows, m_format, m_theme})
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::updatePreview);
    connect(m_width, &QSpinBox::valueChanged, this, &ExportDialog::updatePreview);
    updatePreview();
}

TimelinePicture ExportDialog::picture(std::size_t rowLimit) const
{
    const RowModel& model = m_timeline.model();
    const std::array choices{rowsInSight(m_timeline), std::vector{std::span(model.rows())}, proofRows(model)};
    return {m_view,
            model,
            ThemeSwitch::instance().customised(m_theme->currentIndex() == 1),
            m_width->value(),
            choices.at(m_rows->currentIndex()),
            rowLimit};
}

void ExportDialog::updatePreview()
{
    constexpr std::size_t previewedRows = 80;
    QImage image = picture(previewedRows)
                       .image(1)
                       .scaled(previewSize * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    m_preview->setPixmap(QPixmap::fromImage(image));
    const TimelinePicture whole = picture();
    const QSize size = whole.size() * scale();
    QString text = QStringLiteral("%1 × %2 pixels").arg(size.width()).arg(size.height());
    if (whole.rowsLeftOut() > 0)
        text += QStringLiteral(". Only the first %1 rows fit; the filter narrows them.").arg(TimelinePicture::mostRows);
    m_size->setText(text);
}

} // namespace

QString exportPicture(const ViewState& view, TimelineView& timeline)
{
    ExportDialog dialog(view, timeline);
    if (dialog.exec() != QDialog::Accepted || !view.trace())
        return {};
    dialog.remember();
    QStringList endings{dialog.ending(), "png", "svg", "pdf"};
    endings.removeDuplicates();
    const QString path = askWhereToSave(&timeline, printable(view.trace()->title), endings);
    if (path.isEmpty() || !view.trace())
        return {};
    const std::optional<Error> error = dialog.picture().save(path, dialog.scale());
    reportFailure(&timeline, error);
    return error ? QString() : path;
}

void copyPicture(const ViewState& view, const TimelineView& timeline)
{
    const TimelinePicture picture(view, timeline.model(), theme(), pictureWidthFor(timeline), rowsInSight(timeline));
    QGuiApplication::clipboard()->setImage(picture.image(2));
}

} // namespace stallview::ui
