# One library a folder, so that the links state which way the dependencies run.
function(stallview_core_library folder)
    add_library(stallview_${folder} STATIC)
    stallview_sources(stallview_${folder} ${folder})
    set_target_properties(stallview_${folder} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(stallview_${folder} PUBLIC ${ARGN})
endfunction()

stallview_core_library(model Qt6::Core)
stallview_core_library(kernel stallview_model)
stallview_core_library(jvm stallview_model)
stallview_core_library(analysis stallview_model)
stallview_core_library(report stallview_analysis)
stallview_core_library(record stallview_jvm)
stallview_core_library(ctf stallview_kernel PkgConfig::Babeltrace2)
stallview_core_library(load stallview_ctf stallview_jvm PkgConfig::LibArchive PkgConfig::XxHash)

add_library(stallview_core INTERFACE)
target_link_libraries(stallview_core INTERFACE stallview_load stallview_report stallview_record)
