#include "ui/timeline/row_shape.h"

namespace stallview::ui {

const RowShape& shapeOf(RowId row)
{
    switch (row.shape) {
    case RowId::Shape::Cpu:
        return cpuRowShape();
    case RowId::Shape::Thread:
        return threadRowShape();
    case RowId::Shape::Spans:
        return spanRowShape();
    case RowId::Shape::Counter:
        return counterRowShape();
    case RowId::Shape::Heading:
        break;
    }
    return headingRowShape();
}

RowCaption captionOf(const Row& row, const RowModel& model)
{
    return (isThread(row.thread) ? threadRowShape() : shapeOf(row.id)).caption(model, row);
}

RowSize plainRowSize(int more)
{
    const Metrics& sizes = metrics();
    return {sizes.row() + more, (sizes.row() - sizes.bar()) / 2, sizes.bar()};
}

} // namespace stallview::ui
