#include "widgets/volumes/filepreview.h"

#include "base/plainlog.h"
#include "base/text.h"
#include "widgets/look/controls.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QPlainTextEdit>
#include <QTimer>

namespace gpuperch {

using namespace std::chrono_literals;

namespace {

constexpr qint64 maxPreviewTextBytes = 128 * 1024;
constexpr qint64 maxPictureBytes = 32 * 1024 * 1024;

// Not SVG, which can name files on this computer.
QByteArray pictureFormatOf(const QString &path)
{
    const QByteArray suffix = path.section(u'.', -1).toLower().toLatin1();
    return QByteArrayList{"png", "jpg", "jpeg", "gif", "bmp", "ppm", "pgm"}.contains(suffix) ? suffix : QByteArray();
}

QImage pictureIn(QByteArray bytes, const QByteArray &format)
{
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer, format);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(true);
    return reader.read();
}

} // namespace

class FilePreview::Picture : public QWidget
{
public:
    void setImage(const QImage &image)
    {
        m_image = image;
        setAccessibleName(Tr::tr("A picture of %1 × %2 pixels").arg(image.width()).arg(image.height()));
        update();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        // Samples of 28 × 28 pixels are enlarged, and stay sharp.
        QRect area({}, m_image.size().scaled(size().shrunkBy({8, 8, 8, 8}).boundedTo(m_image.size() * 8),
                                             Qt::KeepAspectRatio));
        area.moveCenter(rect().center());
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, area.width() < 2 * m_image.width());
        painter.drawImage(area, m_image);
    }

private:
    QImage m_image;
};

FilePreview::FilePreview() : m_remark(makeParagraph({}, role::muted)), m_text(makeCodeView()), m_picture(new Picture)
{
    m_text->setAccessibleName(Tr::tr("Preview"));
    m_text->document()->setDocumentMargin(10);
    m_remark->setAlignment(Qt::AlignCenter);
    setMinimumWidth(200);
    addWidget(m_remark);
    addWidget(m_text);
    addWidget(m_picture);
}

void FilePreview::load(FileSession &session, const QString &path, qint64 size, QObject *owner)
{
    const QByteArray format = size <= maxPictureBytes ? pictureFormatOf(path) : QByteArray();
    const qint64 limit = format.isEmpty() ? maxPreviewTextBytes : maxPictureBytes;
    m_remark->setText(Tr::tr("Loading"));
    setCurrentWidget(m_remark);
    const auto take = [=, this](const Result<QByteArray> &start) {
        if (!start) {
            m_remark->setText(start.error().message);
        } else if (const QImage image = format.isEmpty() ? QImage() : pictureIn(*start, format); !image.isNull()) {
            m_picture->setImage(image);
            setCurrentWidget(m_picture);
        } else {
            showText(start->left(maxPreviewTextBytes), start->size() < maxPreviewTextBytes);
        }
    };
    // Arrow keys in the list must not fetch every file that they pass.
    QTimer::singleShot(100ms, owner, [=, &session] { session.readStart(path, limit, owner, take); });
}

void FilePreview::showText(const QByteArray &start, bool isWhole)
{
    if (start.isEmpty() || start.contains('\0')) {
        m_remark->setText(start.isEmpty() ? Tr::tr("The file is empty.")
                                          : Tr::tr("It is neither text nor a picture. Download it to open it."));
        return;
    }
    m_text->setPlainText(plainLog(start, 2 * maxPreviewTextBytes)
                         + (isWhole ? QString() : u'\n' + Tr::tr("… Download the file to see the rest.")));
    setCurrentWidget(m_text);
}

} // namespace gpuperch
