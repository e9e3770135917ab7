#include "core/record/file_listing.h"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>

#include <unistd.h>

namespace stallview::record {
namespace {

/// Of the entries in a folder of /proc, which lists them in order. Unlike QDir, this makes no call for each.
std::vector<int> numbersIn(const std::string& folder, std::size_t atMost)
{
    std::vector<int> numbers;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end && numbers.size() < atMost;
         entry.increment(failure)) {
        bool isNumber = false;
        if (const int number = QByteArray(entry->path().filename().c_str()).toInt(&isNumber); isNumber)
            numbers.push_back(number);
    }
    return numbers;
}

Time monotonicTime()
{
    return Time(std::chrono::steady_clock::now().time_since_epoch());
}

} // namespace

tracepoints::OpenFiles listOpenFiles(const std::vector<Tid>& first, int mostCalls)
{
    constexpr int callsForAFolder = 5;
    // A server's sockets must not leave nothing for the other processes.
    const std::size_t mostOfAProcess = std::size_t(mostCalls) / 4;
    tracepoints::OpenFiles open{{monotonicTime()}};
    std::vector<int> pids = numbersIn("/proc", SIZE_MAX);
    // The kernel's own threads, which have no files, are mostly the oldest.
    std::ranges::reverse(pids);
    std::stable_partition(pids.begin(), pids.end(), [&](int pid) { return std::ranges::count(first, Tid{pid}) > 0; });
    int calls = 0;
    for (auto pid = pids.begin(); pid != pids.end() && calls < mostCalls; ++pid, calls += callsForAFolder) {
        const std::string folder = "/proc/" + std::to_string(*pid) + "/fd/";
        for (const int descriptor : numbersIn(folder, mostOfAProcess)) {
            std::array<char, PATH_MAX> path{};
            ++calls;
            // Sockets and pipes have no path.
            if (readlink((folder + std::to_string(descriptor)).c_str(), path.data(), path.size() - 1) > 0 &&
                path.front() == '/')
                open.files.push_back({*pid, descriptor, path.data()});
        }
    }
    open.listed.end = monotonicTime();
    return open;
}

} // namespace stallview::record
