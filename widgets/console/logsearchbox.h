#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace gpuperch {

class LogView;

/// Searches a log as one types, and counts the matches. Enter goes to the next and Shift+Enter to the one before.
class LogSearchBox : public QWidget
{
public:
    explicit LogSearchBox(LogView *view);

protected:
    /// Handles the keys that the text box ignores.
    void keyPressEvent(QKeyEvent *event) override;

private:
    void showCount();

    LogView *m_view;
    QLabel *m_count;
    QLineEdit *m_text;
};

} // namespace gpuperch
