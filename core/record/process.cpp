#include "core/record/process.h"

#include <QDir>

#include <array>
#include <climits>
#include <map>

#include <fcntl.h>

namespace stallview::record {
namespace {

constexpr qsizetype stateWord = 0;
constexpr qsizetype parentWord = 1;
constexpr qsizetype startTimeWord = 19;

} // namespace

Result<Process> Process::find(Tid pid)
{
    Process process(pid);
    process.m_startTime = process.stat().value(startTimeWord);
    if (!process.isAlive())
        return Error{"there is no " + process.label()};
    if (const int leader = process.status("Tgid").value(0).toInt(); leader != valueOf(pid))
        return Error{QStringLiteral("%1 is a thread of process %2").arg(valueOf(pid)).arg(leader)};
    return process;
}

std::vector<Process> Process::all()
{
    std::vector<Process> processes;
    for (const QString& name : QDir("/proc").entryList({"[1-9]*"}, QDir::Dirs, QDir::NoSort)) {
        Process& process = processes.emplace_back(Process(static_cast<Tid>(name.toInt())));
        process.m_startTime = process.stat().value(startTimeWord);
    }
    return processes;
}

std::vector<Process> Process::familyOf(Tid pid)
{
    std::multimap<Tid, Process> byParent;
    std::vector<Process> family;
    for (const Process& process : all()) {
        if (process.pid() == pid)
            family.push_back(process);
        else
            byParent.emplace(static_cast<Tid>(process.stat().value(parentWord).toInt()), process);
    }
    for (std::size_t i = 0; i < family.size(); ++i) {
        while (auto child = byParent.extract(family[i].pid()))
            family.push_back(std::move(child.mapped()));
    }
    return family;
}

QByteArrayList Process::stat() const
{
    const QByteArray line = read("stat");
    return line.mid(line.lastIndexOf(')') + 2).split(' ');
}

bool Process::isAlive() const
{
    const QByteArrayList words = stat();
    return words.size() > startTimeWord && words[startTimeWord] == m_startTime && words[stateWord] != "Z";
}

bool Process::isSuspended() const
{
    return stat().value(stateWord).toUpper() == "T";
}

QByteArray Process::read(const QString& name) const
{
    QFile file(path(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QByteArrayList Process::status(const QByteArray& key) const
{
    for (const QByteArray& line : read("status").split('\n')) {
        if (line.startsWith(key + ':'))
            return line.simplified().split(' ').mid(1);
    }
    return {};
}

bool Process::hasThreadNamed(const QByteArray& name) const
{
    return std::ranges::any_of(QDir(path("task")).entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::NoSort),
                               [&](const QString& tid) { return read("task/" + tid + "/comm") == name + '\n'; });
}

/// The kernel would follow an absolute link from our own root, so each step is taken here.
files::FileDescriptor Process::openFolder(const QByteArray& folder) const
{
    constexpr int asFolder = O_PATH | O_DIRECTORY | O_CLOEXEC;
    constexpr int mostLinks = 40;
    std::vector<files::FileDescriptor> way;
    way.emplace_back(open(QFile::encodeName(path("root")).constData(), asFolder));
    QByteArrayList steps = folder.split('/');
    for (int links = 0; !steps.isEmpty() && way.back().get() >= 0;) {
        const QByteArray step = steps.takeFirst();
        std::array<char, PATH_MAX> target{};
        if (step == ".." && way.size() > 1)
            way.pop_back();
        if (step.isEmpty() || step == "." || step == "..")
            continue;
        if (links < mostLinks && readlinkat(way.back().get(), step.constData(), target.data(), target.size() - 1) > 0) {
            ++links;
            steps = QByteArray(target.data()).split('/') + steps;
            if (target.front() == '/')
                way.erase(way.begin() + 1, way.end());
        } else {
            way.emplace_back(openat(way.back().get(), step.constData(), asFolder | O_NOFOLLOW));
        }
    }
    return std::move(way.back());
}

} // namespace stallview::record
