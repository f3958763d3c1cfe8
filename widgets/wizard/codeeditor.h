#pragma once

namespace gpuperch {

class Draft;
class FormPage;

/// Adds the folder of code, with what will be sent of it and what is left out, and its requirements.
void addCodeEditor(FormPage *page, Draft &draft);

} // namespace gpuperch
