#pragma once

#include "core/model/category.h"

#include <QString>

#include <string_view>

namespace stallview {

/// One of the JDK's own types of JFR event that become spans on their threads.
struct JavaEventType {
    /// The span's name: "jdk.JavaMonitorEnter".
    std::string_view name;
    /// For people: "Monitor".
    const char* title;
    Category category;
    /// The field that is written beside the title.
    std::string_view label;
    /// To follow "waited in".
    const char* call = "";
};

/// Null for any other type.
const JavaEventType* javaEventType(std::string_view name);

/// Whether a thread is off the CPU during a span of this category.
constexpr bool isWait(Category category)
{
    using enum Category;
    return category == Lock || category == Disk || category == Network || category == Sleep;
}

/// Whether a thread that parks on an object of this class waits for a lock, rather than for work or a signal.
bool isJavaLockClass(QStringView name);

/// "Inventory" for "com.shop.Inventory", and "ReentrantLock" for the class that such a lock parks on.
QString shortClassName(const QString& name);

/// The fields that tell a virtual thread's spans from the others' in their shared lanes.
inline const QString virtualThreadField = QStringLiteral("virtualThread");
inline const QString virtualThreadNameField = QStringLiteral("virtualThreadName");

} // namespace stallview
