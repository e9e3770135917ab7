#pragma once

#include <QString>

#include <map>

namespace stallview::ctf {

/// A metadata file's content as plain text of the same CTF version, with these entries in its environment. It must be
/// one that parseMetadata() takes. Keys are identifiers, and values hold no quote or backslash.
QByteArray withEnvironment(const QByteArray& content, const std::map<QString, QString>& entries);

} // namespace stallview::ctf
