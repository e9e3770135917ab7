#pragma once

#include "core/load/loader.h"

#include <QHash>
#include <QJsonDocument>
#include <QTemporaryDir>
#include <QTest>

namespace stallview::test {

/// Keeps this program and its children off the user's settings, cache and display.
void keepUserFilesIn(const QTemporaryDir& home);

/// A path under the project's top folder.
QString sourcePath(const QString& relative);

/// A path under the reference data, which is $STALLVIEW_DATA or ../shared/data. Empty if it is not there.
QString referencePath(const QString& relative);

/// The folder into which the .tar.xz is unpacked, once, under the build folder. Empty for an empty path.
QString unpacked(const QString& archive);

/// The folder of a kernel recording such as "chain", from the project or the reference data. Empty if absent.
QString recording(const QString& name);

/// The names of all kernel recordings that are at hand.
QStringList recordingNames();

/// Loads without the cache. Ends the program if that fails.
TracePtr load(const QStringList& paths);

using TsvRow = QHash<QString, QString>;
/// The rows by column name. Lines that start with # are comments.
QList<TsvRow> readTsv(const QString& path);

QByteArray readFile(const QString& path);
/// Creates the folders on the way too.
void writeFile(const QString& path, const QByteArray& content);
void copyFolder(const QString& from, const QString& to);

struct ProgramResult {
    int status = -1;
    QByteArray out;
    QByteArray err;

    QJsonDocument json() const { return QJsonDocument::fromJson(out); }
};

QString stallviewProgram();
/// Runs a program to its end with no display. `environment` holds NAME=VALUE entries to add.
ProgramResult runProgram(const QString& program, const QStringList& arguments, const QStringList& environment = {});
ProgramResult runStallview(const QStringList& arguments, const QStringList& environment = {});

} // namespace stallview::test

#define SKIP_WITHOUT(path)                                                                                             \
    if ((path).isEmpty())                                                                                              \
    QSKIP("The reference data is not here")
