# Joins the page of `sheen explain` with its style and script, as one string for src/reports/explain/page.cpp.

foreach(part html css js)
  set(page_file ${PROJECT_SOURCE_DIR}/web/explain/page.${part})
  file(READ ${page_file} page_${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_file})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
file(CONFIGURE OUTPUT ${generated}/explain_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
