package embedded

import (
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	dc "go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/primitives"
	server "go.temporal.io/server/temporal"
)

const (
	clusterName = "embedded"
	namespace   = client.DefaultNamespace
	// nominalAddress fills settings that require an address. Nothing uses it.
	nominalAddress = "127.0.0.1:0"
)

func staticSettings(database *config.SQL) *config.Config {
	const storeName = "memory"
	services := map[string]config.Service{}
	for name := range serviceModules {
		services[string(name)] = config.Service{} // without an HTTP port there is no HTTP API
	}
	return &config.Config{
		Services: services,
		Persistence: config.Persistence{
			DefaultStore:     storeName,
			VisibilityStore:  storeName,
			NumHistoryShards: 1,
			DataStores:       map[string]config.DataStore{storeName: {SQL: database}},
		},
		ClusterMetadata: &cluster.Config{
			FailoverVersionIncrement: 10,
			MasterClusterName:        clusterName,
			CurrentClusterName:       clusterName,
			ClusterInformation: map[string]cluster.ClusterInformation{
				clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: nominalAddress},
			},
		},
		PublicClient: config.PublicClient{HostPort: nominalAddress},
	}
}

// staticHosts replaces gossip between services, which would need ports.
func staticHosts() map[primitives.ServiceName]static.Hosts {
	hosts := map[primitives.ServiceName]static.Hosts{}
	for _, name := range server.DefaultServices {
		hosts[primitives.ServiceName(name)] = static.SingleLocalHost(nominalAddress)
	}
	return hosts
}

func dynamicSettings() dc.StaticClient {
	settings := dc.StaticClient{
		dc.EnableServerVersionCheck.Key(): false, // it calls home
		// With no worker service, history must close child workflows itself.
		dc.EnableParentClosePolicyWorker.Key(): false,

		// The default allows for clocks that disagree, and delays timers by a second.
		dc.TimerProcessorMaxTimeShift.Key(): 10 * time.Millisecond,

		dc.MatchingNumTaskqueueReadPartitions.Key():  1,
		dc.MatchingNumTaskqueueWritePartitions.Key(): 1,

		// By default hundreds of goroutines each, all waiting for one database.
		dc.TransferProcessorSchedulerWorkerCount.Key():               16,
		dc.TimerProcessorSchedulerWorkerCount.Key():                  4,
		dc.MemoryTimerProcessorSchedulerWorkerCount.Key():            2,
		dc.VisibilityProcessorSchedulerWorkerCount.Key():             2,
		dc.ReplicationProcessorSchedulerWorkerCount.Key():            1,
		dc.ReplicationLowPriorityProcessorSchedulerWorkerCount.Key(): 1,

		// Bookkeeping for replication and monitoring, paid for on every call.
		dc.EnableTransitionHistory.Key():                   false,
		dc.PersistenceHealthSignalMetricsEnabled.Key():     false,
		dc.PersistenceHealthSignalAggregationEnabled.Key(): false,
		dc.HistoryHealthSignalMetricsEnabled.Key():         false,
	}
	// Rate limits protect a shared cluster; here they would only idle the cores.
	const unlimited = 1_000_000
	for _, limit := range []dc.GenericSetting{
		dc.FrontendRPS, dc.FrontendMaxNamespaceRPSPerInstance, dc.FrontendMaxNamespaceVisibilityRPSPerInstance,
		dc.HistoryRPS, dc.MatchingRPS, dc.TransferProcessorMaxPollRPS,
		dc.FrontendPersistenceMaxQPS, dc.HistoryPersistenceMaxQPS, dc.MatchingPersistenceMaxQPS,
	} {
		settings[limit.Key()] = unlimited
	}
	return settings
}
