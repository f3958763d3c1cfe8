#pragma once

namespace gpuperch {

class Draft;
class FormPage;

/// Where a copy or a sweep's runs write: the questions about that, and the answers so far. It shows only for those.
void addOutputEditor(FormPage *page, Draft &draft);

} // namespace gpuperch
