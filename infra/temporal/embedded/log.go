package embedded

import (
	"sync/atomic"

	"go.temporal.io/server/common/log/tag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// serverLogger lowers the server's log to debug level. The server reports
// routine retries as errors, and what matters reaches the client anyway.
type serverLogger struct {
	zap   *zap.Logger
	muted *atomic.Bool
}

func newServerLogger(log *zap.Logger) serverLogger {
	return serverLogger{log.Named("engine").WithOptions(zap.AddCallerSkip(2)), new(atomic.Bool)}
}

// mute precedes a stop, which the server would report as lost connections and,
// if a service had not begun to serve, as fatal.
func (l serverLogger) mute() { l.muted.Store(true) }

func (l serverLogger) Debug(string, ...tag.Tag)            {} // many lines for each task
func (l serverLogger) Info(text string, tags ...tag.Tag)   { l.write(zap.DebugLevel, text, tags) }
func (l serverLogger) Warn(text string, tags ...tag.Tag)   { l.write(zap.DebugLevel, text, tags) }
func (l serverLogger) Error(text string, tags ...tag.Tag)  { l.write(zap.DebugLevel, text, tags) }
func (l serverLogger) DPanic(text string, tags ...tag.Tag) { l.write(zap.ErrorLevel, text, tags) }
func (l serverLogger) Panic(text string, tags ...tag.Tag)  { l.write(zap.PanicLevel, text, tags) }
func (l serverLogger) Fatal(text string, tags ...tag.Tag)  { l.write(zap.FatalLevel, text, tags) }

func (l serverLogger) write(level zapcore.Level, text string, tags []tag.Tag) {
	entry := l.zap.Check(level, text)
	if entry == nil || l.muted.Load() {
		return
	}
	fields := make([]zap.Field, len(tags))
	for i, t := range tags {
		fields[i] = zap.Any(t.Key(), t.Value())
	}
	entry.Write(fields...)
}
