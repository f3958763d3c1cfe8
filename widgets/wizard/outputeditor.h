#pragma once

namespace gpuperch {

class Draft;
class FormPage;

/// Adds the questions about where a copy or a sweep's runs write, with the answers so far. Other jobs do not show them.
void addOutputEditor(FormPage *page, Draft &draft);

} // namespace gpuperch
