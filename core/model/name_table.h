#pragma once

#include "core/model/ids.h"

#include <QHash>
#include <QStringList>

namespace stallview {

/// Adds to a loaded trace's names, so that equal names keep sharing an id.
class NameTable {
public:
    explicit NameTable(QStringList& names) : m_names(names)
    {
        if (names.isEmpty())
            names << QString();
        for (qsizetype i = names.size() - 1; i >= 0; --i)
            m_ids.insert(names[i], static_cast<NameId>(i));
    }

    NameId operator()(const QString& name)
    {
        if (const auto known = m_ids.constFind(name); known != m_ids.cend())
            return *known;
        m_names << name;
        return *m_ids.insert(name, static_cast<NameId>(m_names.size() - 1));
    }

private:
    QStringList& m_names;
    QHash<QString, NameId> m_ids;
};

} // namespace stallview
