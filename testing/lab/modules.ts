// The modules of the simulated lab. They bear the names of Android's; their cases are made up in the same style.

export interface LabCase {
  className: string;
  method: string;
}

export interface LabModule {
  name: string;
  cases: LabCase[];
  /** The only products that run it. */
  products?: string[];
  /** It has not run for this many days. */
  quietDays?: number;
}

const words = (text: string) => text.split(' ');
const cross = (classes: string[], methods: string[]) =>
  classes.flatMap((className) => methods.map((method) => ({ className, method })));

const JAVA_VARIATIONS = ['', 'Repeatedly', '_invalidArguments', '_afterRestart', '_fromBackground'];

function cts(name: string, javaPackage: string, classes: string, actions: string, more = {}): LabModule {
  const classNames = words(classes).map((each) => `android.${javaPackage}.cts.${each}Test`);
  const methods = words(actions).flatMap((action) => JAVA_VARIATIONS.map((variation) => `test${action}${variation}`));
  return { name: `Cts${name}TestCases`, cases: cross(classNames, methods), ...more };
}

function vts(name: string, fixture: string, instances: string, tests: string, more = {}): LabModule {
  const methods = words(tests).flatMap((test) => words(instances).map((instance, at) => `${test}/${at}_${instance}`));
  return { name, cases: cross([`PerInstance/${fixture}`], methods), ...more };
}

function hosted(name: string, fixture: string, tests: string): LabModule {
  const methods = words(tests).flatMap((test) => [`${test}_32bit`, `${test}_64bit`]);
  return { name, cases: cross([fixture], methods) };
}

const DEQP_GROUPS = words('texture.filtering texture.wrap texture.mipmap fbo.color fbo.blit shaders.texture_functions');
const DEQP_FORMATS = words(
  'r8 rg8 rgb8 rgba8 rgb565 rgba4 rgb10_a2 srgb8_alpha8 r16f rgba16f r32f rgba32f etc2 eac_r11',
);
const DEQP_SAMPLING = words('nearest linear').flatMap((filter) =>
  words('clamp repeat mirror').flatMap((wrap) => words('pot npot').map((size) => `${filter}_${wrap}_${size}`)),
);

const deqp: LabModule = {
  name: 'CtsDeqpTestCases',
  products: ['heron'],
  cases: cross(
    DEQP_GROUPS.flatMap((group) =>
      words('2d 3d cube 2d_array').map((kind) => `dEQP-GLES3.functional.${group}.${kind}`),
    ),
    DEQP_FORMATS.flatMap((format) => DEQP_SAMPLING.map((sampling) => `${format}_${sampling}`)),
  ),
};

const PHYSICAL = { products: ['heron', 'plover'] };

// prettier-ignore
export const CTS_MODULES = [
  cts('App', 'app', 'ActivityManager Service Dialog', 'Start Stop Bind GetRunningTasks SaveState'),
  cts('Bluetooth', 'bluetooth', 'BluetoothAdapter BluetoothLeScan', 'Enable Disable StartScan Pair', PHYSICAL),
  cts('Camera', 'hardware.camera2', 'CaptureRequest StillCapture Recording', 'AutoFocus FlashControl Zoom JpegExif BurstCapture'),
  cts('Content', 'content', 'ContentResolver ContentProvider ClipboardManager', 'Query Insert Update Delete NotifyChange'),
  deqp,
  cts('Graphics', 'graphics', 'Bitmap Canvas ImageDecoder HardwareRenderer', 'Create Copy Scale SetColorSpace DrawPath'),
  cts('Keystore', 'keystore', 'Cipher Signature KeyAttestation', 'Generate Import Rsa2048 EcP256'),
  cts('Location', 'location', 'LocationManager Geofencing', 'GetCurrentLocation RequestUpdates RemoveUpdates'),
  cts('MediaDecoder', 'media.decoder', 'Decoder AdaptivePlayback', 'Avc1080p Hevc4k Vp9 Av1 Aac Opus Flush'),
  cts('Net', 'net', 'ConnectivityManager DnsResolver IpSecManager', 'RequestNetwork RegisterCallback Query Cancel'),
  cts('Nfc', 'nfc', 'NfcAdapter CardEmulation', 'Enable ReaderMode', { ...PHYSICAL, quietDays: 9 }),
  cts('Os', 'os', 'Binder Parcel Handler PowerManager', 'Acquire Release Transact Dump'),
  cts('Permission', 'permission', 'PermissionManager OneTimePermission', 'Grant Revoke CheckSelf AutoReset'),
  cts('View', 'view', 'View SurfaceView TextureView Choreographer', 'Attach Measure Layout Invalidate Rotate'),
  cts('Widget', 'widget', 'TextView ListView Toast PopupWindow', 'Show Dismiss Scroll SetText Focus'),
  cts('Wifi', 'net.wifi', 'WifiManager SoftAp', 'Connect Scan Roam Forget', PHYSICAL),
];

// prettier-ignore
export const VTS_MODULES = [
  vts('VtsHalAudioCoreTargetTest', 'AudioCoreModule', 'default bluetooth usb r_submix', 'Published GetAudioPorts GetAudioRoutes OpenOutputStream OpenInputStream SetPortConfig MasterMute MicMute'),
  vts('VtsAidlHalCameraProvider_TargetTest', 'CameraAidlTest', 'internal_0 external_0', 'getCameraIdList openClose configureStreamsAvailableOutputs processCaptureRequestPreview flushPreviewRequest setTorchMode'),
  vts('VtsHalGraphicsComposer3_TargetTest', 'GraphicsComposerAidlTest', 'default', 'GetDisplayCapabilities GetHdrCapabilities SetActiveConfig SetPowerMode SetColorMode SetLayerBuffer PresentDisplay ValidateDisplay SetVsyncEnabled'),
  vts('VtsAidlKeyMintTargetTest', 'NewKeyGenerationTest', 'default strongbox', 'Aes TripleDes Rsa RsaWithAttestation Ecdsa EcdsaAttestation EcdsaCurve25519 Hmac LimitedUsageRsa'),
  vts('VtsHalHealthTargetTest', 'HealthAidl', 'default', 'Callbacks getCapacity getChargeStatus getChargeCounterUah getCurrentNowMicroamps getStorageInfo getDiskStats'),
  vts('VtsHalPowerTargetTest', 'PowerAidl', 'default', 'setMode isModeSupported setBoost isBoostSupported createHintSession getHintSessionPreferredRate'),
  vts('VtsHalThermalTargetTest', 'ThermalAidlTest', 'default', 'Temperatures TemperatureThresholds CoolingDevices RegisterThermalChangedCallback NotifyThrottling'),
  vts('VtsHalGnssTargetTest', 'GnssHalTest', 'default', 'SetupTeardownCreateCleanup GetLocation InjectDelete InjectSeedLocation BlocklistIndividualSatellites TestGnssMeasurementExtension', PHYSICAL),
  vts('VtsHalRadioTargetTest', 'RadioNetworkTest', 'slot1 slot2', 'getSignalStrength getOperator getCellInfoList startNetworkScan setBandMode getBarringInfo', PHYSICAL),
];

/** Run by a VTS host that sends its own reports, which carry measurements and no failure text. */
// prettier-ignore
export const HOSTED_MODULES = [
  hosted('VtsHalLightV2_0Target', 'LightHidlTest', 'TestSupported TestBrightnessNotSupported TestUnsupported'),
  hosted('VtsHalSensorsV2_0Target', 'SensorsHidlTest', 'SensorListValid InjectSensorEventData AccelerometerStreaming GyroscopeStreaming Batch FlushSensor DirectChannelAshmem'),
  hosted('VtsHalVibratorV1_3Target', 'VibratorHidlTest', 'OnThenOffBeforeTimeout PerformEffect ChangeVibrationalAmplitude SetExternalControl'),
  hosted('HwBinderPerformanceTest', 'HwBinderPerformanceTest', 'testRunBenchmark testRunThroughput'),
  hosted('FmqPerformanceTest', 'FmqPerformanceTest', 'testRead testWrite testPingPong'),
  hosted('VtsBootTimeTest', 'BootTimeTest', 'testColdBoot testWarmBoot'),
];
