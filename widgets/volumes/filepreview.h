#pragma once

#include "models/domain/filesession.h"

#include <QStackedWidget>

class QLabel;
class QPlainTextEdit;

namespace gpuperch {

/// Shows the start of a remote text file as plain text, or a picture.
class FilePreview : public QStackedWidget
{
public:
    FilePreview();

    /// `owner` must outlive neither this nor the session.
    void load(FileSession &session, const QString &path, qint64 size, QObject *owner);

private:
    class Picture;

    void showText(const QByteArray &start, bool isWhole);

    QLabel *m_remark;
    QPlainTextEdit *m_text;
    Picture *m_picture;
};

} // namespace gpuperch
