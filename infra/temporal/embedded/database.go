package embedded

import (
	"crypto/rand"

	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	schema "go.temporal.io/server/schema/sqlite"
)

// newDatabase creates an in-memory database that holds the namespace.
func newDatabase() (*config.SQL, error) {
	database := &config.SQL{
		PluginName:        sqlite.PluginName,
		DatabaseName:      rand.Text(), // engines in one process must not share it
		ConnectAttributes: map[string]string{"mode": "memory", "cache": "shared"},
	}
	settings, err := schema.NewNamespaceConfig(clusterName, namespace, false, nil)
	if err != nil {
		return nil, err
	}
	return database, schema.CreateNamespaces(database, settings)
}
