package temporal

import (
	"go.temporal.io/sdk/log"
	"go.uber.org/zap"
)

// NewLogger adapts zap to the SDK. The SDK's Info becomes Debug, because it
// reports routine events such as a worker starting.
func NewLogger(logger *zap.Logger) log.Logger {
	return sdkLogger{logger.WithOptions(zap.AddCallerSkip(1)).Sugar()}
}

type sdkLogger struct {
	zap *zap.SugaredLogger
}

func (l sdkLogger) Debug(message string, pairs ...any) { l.zap.Debugw(message, pairs...) }
func (l sdkLogger) Info(message string, pairs ...any)  { l.zap.Debugw(message, pairs...) }
func (l sdkLogger) Warn(message string, pairs ...any)  { l.zap.Warnw(message, pairs...) }
func (l sdkLogger) Error(message string, pairs ...any) { l.zap.Errorw(message, pairs...) }
