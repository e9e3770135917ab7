#pragma once

#include "core/model/result.h"
#include "core/model/symbol_search.h"

#include <QFile>
#include <QMultiHash>

#include <map>
#include <optional>
#include <stop_token>

namespace stallview::symbols {

/// Finds the files that names may come from, and remembers each search so that a cache can repeat it.
class SymbolFiles {
public:
    SymbolFiles() = default;
    /// `named` are the user's symbol folders, and `opened` the paths that the recording was opened by.
    SymbolFiles(const QStringList& named, const QStringList& opened, std::stop_token stop = {});

    /// The regular files that there are, the likeliest first.
    QStringList find(SymbolSearch::Scope scope, const QString& name, const QString& traceFolder = {});

    const std::vector<SymbolSearch>& searches() const { return m_searches; }

    /// The folders that were too large to look all through.
    const QStringList& unfinishedFolders() const { return m_unfinished; }

private:
    QStringList candidates(const SymbolSearch& search);
    QStringList foldersBeside(const QString& traceFolder) const;
    const QMultiHash<QString, QString>& pathsByName();
    /// Also fills in the search's result.
    QStringList run(SymbolSearch& search);

    QStringList m_named;
    QStringList m_opened;
    std::stop_token m_stop;
    std::optional<QMultiHash<QString, QString>> m_pathsByName;
    QStringList m_unfinished;
    std::vector<SymbolSearch> m_searches;
    std::map<std::tuple<SymbolSearch::Scope, QString, QString>, QStringList> m_found;
};

/// Opens it for reading without waiting, if it is a regular file. An error is the rest of a sentence about the file.
std::optional<Error> openSymbolFile(const QString& path, QFile& file);

} // namespace stallview::symbols
